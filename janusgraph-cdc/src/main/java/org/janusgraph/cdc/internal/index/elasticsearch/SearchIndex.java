package org.janusgraph.cdc.internal.index.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.janusgraph.cdc.internal.index.IndexHistory;
import org.janusgraph.cdc.internal.index.StoredDocument;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchConstants;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;

/** One search index, found to exist with JanusGraph's mappings, and the name under which it is safe to write to. */
final class SearchIndex {
    /** An alias may hold capitals and an index may not. So once the index is dropped, no write can bring it back. */
    private static final String ALIAS_INFIX = "_CDC_";

    final String name;
    final String writeName;
    /** The index behind {@link #name}, if that is the user's own alias. */
    final String concreteName;
    /** Changes when the index is made anew, or restored from a snapshot. */
    final String identity;

    final String expiryField;
    final ForeignFields foreignFields;
    final DocumentFetcher documents;
    final Set<String> unmappedFields;

    /** For how long the index remembers the version of a deleted document. */
    final Duration versionMemory;

    volatile boolean mapsExpiry;

    private final boolean aliased;

    /** @throws UnusableIndexException if it is not there, or not the one that JanusGraph made for this graph */
    SearchIndex(SearchClient client, Configuration settings, String keyspace, ManagedIndex index) {
        UnusableIndexException.requireOwnStore(index);
        String graphAlias = ElasticSearchIndex.determineIndexName(settings);
        name = nameOf(settings, index);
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
            throw new UnusableIndexException("the search index " + name + " does not exist");
        }
        JsonNode found = reply.body.elements().next();
        String ownAlias = aliasOf(name, keyspace);
        JsonNode aliases = found.path("aliases");
        aliases.fieldNames().forEachRemaining(alias -> {
            // The first is another keyspace's worker. The second is a graph whose names add up to the same one.
            if ((alias.startsWith(name + ALIAS_INFIX) && !alias.equals(ownAlias))
                    || (name.startsWith(alias + "_") && !aliases.has(graphAlias))) {
                throw new UnusableIndexException(
                        "the search index " + name + " belongs to another graph, as its alias " + alias + " shows",
                        true);
            }
        });
        JsonNode fields = found.path("mappings").findPath("properties");
        if (!settings.get(ElasticSearchIndex.USE_EXTERNAL_MAPPINGS)
                && !aliases.has(graphAlias)
                && !fields.has(ElasticSearchConstants.CUSTOM_ALL_FIELD)) {
            throw new UnusableIndexException("the search index " + name
                    + " was dropped, and another writer has brought it back with guessed mappings");
        }
        concreteName = reply.body.fieldNames().next();
        identity = found.at("/settings/index/uuid").asText() + "/"
                + found.at("/settings/index/history/uuid").asText();
        expiryField = StoredDocument.expiryFieldOf(index);
        foreignFields = new ForeignFields(index);
        documents = new DocumentFetcher(client, name, () -> {});
        unmappedFields = ImmutableSet.copyOf(Sets.filter(index.fieldNames(), field -> !isMapped(fields, field)));
        mapsExpiry = fields.has(expiryField);
        versionMemory = gcDeletes(found);
        // If the name is the user's own alias, they may point it elsewhere, and we must follow.
        writeName = reply.body.has(name) ? ownAlias : name;
        aliased = !reply.body.has(name) || aliases.has(ownAlias);
    }

    static String aliasOf(String name, String keyspace) {
        return name + ALIAS_INFIX + keyspace;
    }

    static String nameOf(Configuration settings, ManagedIndex index) {
        return ElasticSearchIndex.determineIndexName(settings) + "_"
                + index.store().toLowerCase(Locale.ROOT);
    }

    /** Elasticsearch maps a name with dots as nested objects. */
    private static boolean isMapped(JsonNode fields, String field) {
        JsonNode level = fields;
        JsonNode mapping = fields;
        for (String part : Splitter.on('.').split(field)) {
            mapping = level.path(part);
            level = mapping.path("properties");
        }
        return !mapping.isMissingNode();
    }

    /** Makes {@link #writeName} stand for this index alone. A copy that was restored under another name has it too. */
    void claim(SearchClient client) {
        if (!aliased) {
            client.send("PUT", SearchClient.path(name, "_alias", writeName), Map.of(), null);
        }
        if (!writeName.equals(name)) {
            client.send("GET", SearchClient.path("_alias", writeName), Map.of(), null, 403, 404)
                    .body
                    .fieldNames()
                    .forEachRemaining(holder -> {
                        if (!holder.equals(name)) {
                            client.send("DELETE", SearchClient.path(holder, "_alias", writeName), Map.of(), null, 404);
                        }
                    });
        }
    }

    /** A closed index has no sequence numbers. */
    IndexHistory.Position position(SearchClient client) {
        JsonNode stats = client.send(
                        "GET",
                        SearchClient.path(concreteName, "_stats", "docs"),
                        Map.of(
                                "level",
                                "shards",
                                "filter_path",
                                "indices.*.shards.*.routing,indices.*.shards.*.seq_no"),
                        null,
                        400,
                        403,
                        404)
                .body;
        IndexHistory.Position position = new IndexHistory.Position(name, identity);
        stats.findPath("shards")
                .properties()
                .forEach(shard -> shard.getValue().forEach(copy -> {
                    if (copy.at("/routing/primary").asBoolean()
                            && copy.at("/routing/state").asText().equals("STARTED")
                            && copy.has("seq_no")) {
                        position.withShard(
                                shard.getKey(),
                                copy.at("/seq_no/global_checkpoint").asLong(),
                                copy.at("/seq_no/max_seq_no").asLong());
                    }
                }));
        return position;
    }

    private static Duration gcDeletes(JsonNode index) {
        String time = index.at("/settings/index/gc_deletes")
                .asText(index.at("/defaults/index/gc_deletes").asText("60s"));
        // Elasticsearch and the driver's configuration library spell durations alike.
        return ConfigFactory.parseMap(Map.of("time", time)).getDuration("time");
    }
}
