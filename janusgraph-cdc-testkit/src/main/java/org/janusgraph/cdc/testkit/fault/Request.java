package org.janusgraph.cdc.testkit.fault;

import java.util.List;
import java.util.Map;

/** A request as the client sent it, but uncompressed. The path includes the query string. */
public record Request(String method, String path, Map<String, List<String>> headers, String body) {
    public boolean isBulk() {
        return path.matches("[^?]*/_bulk(\\?.*)?");
    }

    /** Empty unless this is a bulk request. */
    public List<BulkItem> bulkItems() {
        return isBulk() ? BulkItem.parse(body) : List.of();
    }

    public Request withBody(String newBody) {
        return new Request(method, path, headers, newBody);
    }
}
