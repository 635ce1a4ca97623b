package org.janusgraph.cdc.write.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.IndexMissingException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchConstants;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;

/** One search index, found to exist with JanusGraph's mappings, and the name under which it is safe to write to. */
final class Target {
    /** An alias may hold capitals and an index may not. So once the index is dropped, no write can bring it back. */
    private static final String ALIAS_SUFFIX = "_CDC";

    private static final Duration MIN_FENCE_LIFE = Duration.ofSeconds(10);

    final String name;
    final String writeName;
    final String uuid;

    /** For how long the index remembers the version of a deleted document. */
    final Duration fenceLife;

    volatile boolean mapsExpiry;

    /** Whether nearly all recent documents were new ones. */
    volatile boolean expectsNew;

    /** @throws IndexMissingException if it is not there, or not the one that JanusGraph made */
    Target(SearchClient client, Configuration settings, ManagedIndex index) {
        String graphAlias = ElasticSearchIndex.determineIndexName(settings);
        name = graphAlias + "_" + index.store().toLowerCase(Locale.ROOT);
        SearchClient.Reply reply = client.send(
                "GET",
                SearchClient.path(name),
                Map.of(
                        "include_defaults",
                        "true",
                        "filter_path",
                        "*.aliases,*.mappings,*.settings,*.defaults.index.gc_deletes"),
                null,
                404);
        if (reply.status == 404 || reply.body.isEmpty()) {
            throw new IndexMissingException("the search index " + name + " does not exist");
        }
        JsonNode found = reply.body.elements().next();
        JsonNode fields = found.path("mappings").findPath("properties");
        if (!settings.get(ElasticSearchIndex.USE_EXTERNAL_MAPPINGS)
                && !found.path("aliases").has(graphAlias)
                && !fields.has(ElasticSearchConstants.CUSTOM_ALL_FIELD)) {
            throw new IndexMissingException("the search index " + name
                    + " was dropped, and another writer has brought it back with guessed mappings");
        }
        uuid = found.at("/settings/index/uuid").asText();
        mapsExpiry = fields.has(ExpiryField.NAME);
        fenceLife = Comparators.max(MIN_FENCE_LIFE, gcDeletes(found));
        // If the name is the user's own alias, they may point it elsewhere, and we must follow.
        writeName = reply.body.has(name) ? name + ALIAS_SUFFIX : name;
        if (reply.body.has(name) && !found.path("aliases").has(writeName)) {
            client.send("PUT", SearchClient.path(name, "_alias", writeName), Map.of(), null);
        }
    }

    private static Duration gcDeletes(JsonNode index) {
        String time = index.at("/settings/index/gc_deletes")
                .asText(index.at("/defaults/index/gc_deletes").asText("60s"));
        // Elasticsearch and the driver's configuration library spell durations alike.
        return ConfigFactory.parseMap(Map.of("time", time)).getDuration("time");
    }
}
