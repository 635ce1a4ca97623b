package org.janusgraph.cdc.internal.index.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/** A cell's expiry sends no event, so its time is kept in the document, where any worker can search for it. */
final class ExpiryField {
    private final SearchClient client;

    ExpiryField(SearchClient client) {
        this.client = client;
    }

    void ensureMapped(SearchIndex target, ManagedIndex index) {
        if (!target.mapsExpiry) {
            byte[] mapping =
                    SearchClient.json(Map.of("properties", Map.of(target.expiryField, Map.of("type", "long"))));
            if (client.usesMappingTypes()) {
                client.send(
                        "PUT",
                        SearchClient.path(target.name, "_mapping", index.store()),
                        Map.of("include_type_name", "true"),
                        mapping);
            } else {
                client.send("PUT", SearchClient.path(target.name, "_mapping"), Map.of(), mapping);
            }
            target.mapsExpiry = true;
        }
    }

    List<String> due(SearchIndex target, Instant now, Set<String> except, int limit) {
        if (!target.mapsExpiry) {
            // Another worker may have added it. Until then we leave the index alone: a search keeps it refreshing.
            JsonNode mapping = client.send(
                            "GET",
                            SearchClient.path(target.name, "_mapping", "field", target.expiryField),
                            Map.of(),
                            null,
                            404)
                    .body;
            if (mapping.findPath(target.expiryField).isMissingNode()) {
                return List.of();
            }
            target.mapsExpiry = true;
        }
        client.send("POST", SearchClient.path(target.name, "_refresh"), Map.of(), null, 404);
        Map<String, Object> query = Map.of(
                "bool",
                Map.of(
                        "filter", Map.of("range", Map.of(target.expiryField, Map.of("lte", now.toEpochMilli()))),
                        "must_not", Map.of("ids", Map.of("values", except))));
        byte[] search = SearchClient.json(Map.of("query", query, "size", limit, "_source", false, "sort", "_doc"));
        return client.send("POST", SearchClient.path(target.name, "_search"), Map.of(), search, 404)
                .body
                .at("/hits/hits")
                .findValuesAsText("_id");
    }
}
