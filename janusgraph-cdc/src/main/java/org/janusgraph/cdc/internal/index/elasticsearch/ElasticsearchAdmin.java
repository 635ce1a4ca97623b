package org.janusgraph.cdc.internal.index.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.index.IndexAdmin;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.jspecify.annotations.Nullable;

/** The mappings, blocks and alias of one search index. */
final class ElasticsearchAdmin implements IndexAdmin {
    private final String keyspace;
    private final GraphIds ids;
    final String name;
    final Searches searches;
    private final SearchClient client;
    private final Configuration settings;
    private final Supplier<ElasticSearchIndex> provider;
    private final ManagedIndex index;

    ElasticsearchAdmin(
            SearchClient client,
            Configuration settings,
            StoredGraph graph,
            Supplier<ElasticSearchIndex> provider,
            ManagedIndex index) {
        this.client = client;
        this.settings = settings;
        this.provider = provider;
        this.index = index;
        this.keyspace = graph.name();
        this.ids = graph.ids();
        this.name = SearchIndex.nameOf(settings, index);
        this.searches = new Searches(client, name, this::check);
    }

    @Override
    public void check() {
        SearchIndex unused = target();
        learnDelimiter();
    }

    void learnDelimiter() {
        if (index.category() != ElementCategory.VERTEX) {
            ids.learnDelimiter(() -> client.send(
                            "GET",
                            SearchClient.path(name, "_search"),
                            Map.of("_source", "false", "sort", "_doc"),
                            null,
                            400,
                            403,
                            404)
                    .body
                    .at("/hits/hits")
                    .findValuesAsText("_id"));
        }
    }

    @Override
    public void requireAnswer(Duration patience) {
        client.requireAnswer(patience);
    }

    void requireReadable() {
        SearchIndex unused = target();
        obstacle(false).ifPresent(problem -> {
            throw new UnusableIndexException(problem);
        });
    }

    private SearchIndex target() {
        requireNonNull(provider.get());
        return new SearchIndex(client, settings, keyspace, index);
    }

    @Override
    public void recreate(boolean mayDelete, Runnable beforeRemaking) {
        if (settings.get(ElasticSearchIndex.USE_EXTERNAL_MAPPINGS)) {
            check();
            return;
        }
        // Asked first, so that an index which another shard makes meanwhile is never deleted.
        boolean existed = client.send("GET", SearchClient.path(name, "_alias"), Map.of(), null, 404).status != 404;
        Set<String> unmapped = index.fieldNames();
        try {
            unmapped = target().unmappedFields;
        } catch (UnusableIndexException e) {
            if (e.isForeign()) {
                throw e;
            }
            if (existed && !mayDelete) {
                throw new UnusableIndexException(
                        e.getMessage() + ". To replace it, run repair with --allow-mass-delete");
            }
            beforeRemaking.run();
            if (existed) {
                client.send("DELETE", SearchClient.path(name), Map.of(), null, 404);
            }
        }
        addMappings(unmapped);
    }

    /** As JanusGraph maps a new key. It leaves the user's own mappings alone. */
    void addMappings(Collection<String> fields) {
        if (settings.get(ElasticSearchIndex.USE_EXTERNAL_MAPPINGS)) {
            return;
        }
        try {
            for (String field : fields) {
                provider.get()
                        .register(index.store(), field, index.fieldInformation().get(field), null);
            }
        } catch (BackendException cause) {
            throw client.outage(ExceptionUtils.getRootCauseMessage(cause));
        }
    }

    @Override
    public Optional<String> obstacle(boolean toWriting) {
        JsonNode blocks = client.send(
                        "GET",
                        SearchClient.path(name, "_settings"),
                        Map.of("filter_path", "*.settings.index.blocks"),
                        null,
                        404)
                .body
                .findPath("blocks");
        for (String block :
                toWriting ? List.of("read", "write", "read_only", "read_only_allow_delete") : List.of("read")) {
            if (blocks.path(block).asBoolean()) {
                return Optional.of("the search index " + name + " is blocked by its setting index.blocks." + block);
            }
        }
        return searches.isClosed() ? Optional.of("the search index " + name + " is closed") : Optional.empty();
    }

    @Override
    public boolean mayBeUnder(@Nullable String indexName) {
        return name.startsWith(
                        Objects.requireNonNullElse(indexName, GraphDatabaseConfiguration.INDEX_NAME.getDefaultValue())
                                + "_")
                || (indexName == null && !settings.has(GraphDatabaseConfiguration.INDEX_NAME));
    }

    @Override
    public boolean isAlsoOf(ManagedIndex other, @Nullable String indexName) {
        String suffix = "_" + other.store().toLowerCase(Locale.ROOT);
        return indexName == null ? mayBeUnder(null) && name.endsWith(suffix) : name.equals(indexName + suffix);
    }

    @Override
    public void deleteUnfenced(List<String> ids) {
        check();
        StringBuilder actions = new StringBuilder();
        ids.forEach(id -> actions.append(SearchClient.JSON
                        .valueToTree(Map.of("delete", Map.of("_id", id)))
                        .toString())
                .append('\n'));
        String path = client.usesMappingTypes()
                ? SearchClient.path(name, index.store(), "_bulk")
                : SearchClient.path(name, "_bulk");
        JsonNode error = client.send("POST", path, Map.of(), actions.toString().getBytes(UTF_8))
                .body
                .findPath("error");
        if (!error.isMissingNode()) {
            throw client.outage(
                    name + " refused a deletion: " + error.path("reason").asText());
        }
    }

    @Override
    public void release() {
        client.send(
                "DELETE",
                SearchClient.path(name, "_alias", SearchIndex.aliasOf(name, keyspace)),
                Map.of(),
                null,
                400,
                404);
    }

    @Override
    public Set<String> unmappedFields() {
        return new SearchIndex(client, settings, keyspace, index).unmappedFields;
    }

    /** As searches see it now. Unlike JanusGraph's provider, which stores scripts and a setting, it changes nothing. */
    long countAsIs() {
        SearchIndex unused = new SearchIndex(client, settings, keyspace, index);
        return searches.count().path("count").asLong();
    }

    void refresh() {
        if (client.send("POST", SearchClient.path(name, "_refresh"), Map.of(), null, 404)
                        .body
                        .at("/_shards/failed")
                        .asInt()
                > 0) {
            throw client.outage(name + " did not refresh all of its shards");
        }
    }
}
