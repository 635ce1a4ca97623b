package org.janusgraph.cdc.internal.index.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.http.ContentTooLongException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.runtime.AdaptiveBatchSize;

/** Fetches the sources of documents by id, as they are now, in replies that fit the heap. */
final class DocumentFetcher {
    private static final int FETCH_BYTES = 2 << 20;

    private final SearchClient client;
    private final String name;
    private final Runnable requireIndex;
    private final AdaptiveBatchSize idsPerFetch = new AdaptiveBatchSize(FETCH_BYTES, 20, 5_000);

    DocumentFetcher(SearchClient client, String name, Runnable requireIndex) {
        this.client = client;
        this.name = name;
        this.requireIndex = requireIndex;
    }

    /** Those of the first few ids, in their order. An absent document is a missing node. */
    List<JsonNode> fetchFirst(List<String> wanted) {
        List<String> ids = wanted.subList(0, Math.min(wanted.size(), idsPerFetch.size()));
        Map<String, String> parameters = Map.of("filter_path", "docs.found,docs._source,docs.error.type");
        // One document may be of any size, but many must fit the heap.
        int limit = ids.size() == 1 ? SearchClient.MAX_REPLY_BYTES : 4 * FETCH_BYTES;
        SearchClient.Reply reply;
        try {
            reply = client.send(
                    limit, "POST", SearchClient.path(name, "_mget"), parameters, SearchClient.json(Map.of("ids", ids)));
        } catch (OutageException e) {
            // Whatever failed, the size of the reply may be why.
            idsPerFetch.follow(ids.size(), limit);
            if (ids.size() == 1 || !(Throwables.getRootCause(e) instanceof ContentTooLongException)) {
                throw e;
            }
            return fetchFirst(ids.subList(0, ids.size() / 2));
        }
        idsPerFetch.follow(ids.size(), reply.bytes);
        JsonNode documents = reply.body.path("docs");
        List<JsonNode> sources = new ArrayList<>();
        for (JsonNode document : documents) {
            if (document.has("found")) {
                sources.add(document.get("found").asBoolean() ? sourceIn(document) : MissingNode.getInstance());
            }
        }
        if (sources.size() != ids.size()) {
            requireIndex.run();
            throw client.outage(name + " answered " + documents.findPath("error"));
        }
        return sources;
    }

    /** An index need not keep any source. */
    static JsonNode sourceIn(JsonNode found) {
        return found.has("_source") ? found.get("_source") : SearchClient.JSON.createObjectNode();
    }
}
