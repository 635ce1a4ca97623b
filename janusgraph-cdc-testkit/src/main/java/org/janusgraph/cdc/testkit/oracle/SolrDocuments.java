package org.janusgraph.cdc.testkit.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Preconditions;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.testkit.stack.Http;

/** A Solr core's stored fields, in the shape of Elasticsearch sources. */
final class SolrDocuments {
    private SolrDocuments() {}

    static Map<String, JsonNode> read(String core) throws IOException {
        HttpResponse<String> reply = Http.get(core + "/select?q=*:*&rows=1000000");
        Preconditions.checkState(reply.statusCode() == 200, reply.body());
        Map<String, JsonNode> sources = new HashMap<>();
        for (JsonNode document : new ObjectMapper().readTree(reply.body()).at("/response/docs")) {
            sources.put(
                    document.path("id").asText(),
                    ((ObjectNode) document).without(List.of("id", "_version_", "ttl", "expire_at")));
        }
        return sources;
    }
}
