package org.janusgraph.cdc.write.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.graph.GraphIds;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.IndexMissingException;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.jspecify.annotations.Nullable;

/** What one search index holds. It writes no document: that is for the engine, under its fence. */
public final class SearchIndexView {
    private static final int SIZE_SAMPLE = 20;

    private final SearchClient client;
    private final Configuration settings;
    private final String keyspace;
    private final GraphIds ids;
    private final Supplier<ElasticSearchIndex> provider;
    private final ManagedIndex index;
    private final String name;
    private final Searches searches;
    private final DocumentFetcher documents;

    SearchIndexView(
            SearchClient client,
            Configuration settings,
            GraphConnection graph,
            Supplier<ElasticSearchIndex> provider,
            ManagedIndex index) {
        this.client = client;
        this.settings = settings;
        this.keyspace = graph.keyspace();
        this.ids = graph.ids();
        this.provider = provider;
        this.index = index;
        this.name = Target.nameOf(settings, index);
        this.searches = new Searches(client, name, this::check);
        this.documents = new DocumentFetcher(client, name, this::requireReadable);
    }

    /** @throws IndexMissingException unless it is there, this graph's, and has JanusGraph's mappings */
    public void check() {
        Target unused = target();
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

    /** @throws OutageException unless the server gives a sign of life in that time */
    public void requireAnswer(Duration patience) {
        client.requireAnswer(patience);
    }

    private void requireReadable() {
        Target unused = target();
        obstacle(false).ifPresent(problem -> {
            throw new IndexMissingException(problem);
        });
    }

    private Target target() {
        requireNonNull(provider.get());
        return new Target(client, settings, keyspace, index);
    }

    /**
     * Makes a dropped index anew, or finishes one that is half made.
     *
     * @param mayDelete whether to replace an index that lacks JanusGraph's mappings
     * @param beforeRemaking runs if the index is to start empty
     */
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
        } catch (IndexMissingException e) {
            if (e.isForeign()) {
                throw e;
            }
            if (existed && !mayDelete) {
                throw new IndexMissingException(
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

    public StoredForm storedForm() {
        return new StoredForm(client, settings, index);
    }

    /** Why an index that exists cannot be searched or, if that is asked too, written to. */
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

    /**
     * Whether a graph with that {@code index-name} could have an index of this name.
     *
     * @param indexName null if it has none, and so may go by its own name, which is not stored
     */
    public boolean mayBeUnder(@Nullable String indexName) {
        return name.startsWith(
                        Objects.requireNonNullElse(indexName, GraphDatabaseConfiguration.INDEX_NAME.getDefaultValue())
                                + "_")
                || (indexName == null && !settings.has(GraphDatabaseConfiguration.INDEX_NAME));
    }

    /** Whether this index of such a graph would have this name. */
    public boolean isAlsoOf(ManagedIndex other, @Nullable String indexName) {
        String suffix = "_" + other.store().toLowerCase(Locale.ROOT);
        return indexName == null ? mayBeUnder(null) && name.endsWith(suffix) : name.equals(indexName + suffix);
    }

    /** Only for ids that no element can ever have in this index, since it goes round the fence. */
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

    /** Takes away the alias that the engine writes through. An engine that is still at work adds it again. */
    public void removeAlias() {
        client.send(
                "DELETE", SearchClient.path(name, "_alias", Target.aliasOf(name, keyspace)), Map.of(), null, 400, 404);
    }

    public DocumentSource expected(Document document) {
        return expected(document, index);
    }

    /** @param of this index, or one of another graph that shares its search index */
    public DocumentSource expected(Document document, ManagedIndex of) {
        try {
            Map<String, Object> source = provider.get().getNewDocument(document.entries(), of.fieldInformation());
            return new DocumentSource(
                    of,
                    SearchClient.JSON.readTree(SearchClient.json(source)),
                    document.expiresAtMillis() != Document.NEVER);
        } catch (BackendException | IOException | IllegalArgumentException e) {
            throw new UnreadableException("no document can be made of it: " + ExceptionUtils.getRootCauseMessage(e), e);
        }
    }

    /**
     * The documents of the first few ids, in their order, and as of now rather than of the last refresh. An absent one
     * is empty.
     */
    public List<DocumentSource> fetchFirst(List<String> wanted) {
        return documents.fetchFirst(wanted).stream().map(this::sourceOf).collect(Collectors.toList());
    }

    /** The fields that JanusGraph has registered, and the index has no mapping for. */
    public Set<String> unmappedFields() {
        return new Target(client, settings, keyspace, index).unmappedFields;
    }

    /** As searches see it now. Unlike JanusGraph's provider, which stores scripts and a setting, it changes nothing. */
    long countAsIs() {
        Target unused = new Target(client, settings, keyspace, index);
        return searches.count().path("count").asLong();
    }

    public long count() {
        return refreshAndCount().path("count").asLong();
    }

    public int shards() {
        return Math.max(1, refreshAndCount().at("/_shards/total").asInt());
    }

    private JsonNode refreshAndCount() {
        try {
            refresh();
        } catch (OutageException e) {
            requireReadable();
            throw e;
        }
        return searches.count();
    }

    /** Makes all that was written so far visible to searches. */
    public void refresh() {
        if (client.send("POST", SearchClient.path(name, "_refresh"), Map.of(), null, 404)
                        .body
                        .at("/_shards/failed")
                        .asInt()
                > 0) {
            throw client.outage(name + " did not refresh all of its shards");
        }
    }

    public List<String> randomIds(int count) {
        return searches.randomHits(count, false).findValuesAsText("_id");
    }

    /** Every id of one slice, from 0, a page at a time. */
    public void forEachId(int slice, int slices, int pageSize, Consumer<List<String>> sink) {
        searches.scroll(slice, slices, pageSize, false, hits -> {
            sink.accept(hits.findValuesAsText("_id"));
            return true;
        });
    }

    /** The size of the largest of a few documents. */
    public int documentBytes() {
        return Streams.stream(searches.randomHits(SIZE_SAMPLE, true))
                .mapToInt(hit -> SearchClient.json(hit).length)
                .max()
                .orElse(1);
    }

    /** Every id of one slice with its document, as of the last refresh, for as long as the sink returns true. */
    public void forEachDocument(int slice, int slices, int pageSize, BiPredicate<String, DocumentSource> sink) {
        searches.scroll(
                slice,
                slices,
                pageSize,
                true,
                hits -> Streams.stream(hits)
                        .allMatch(hit -> sink.test(hit.path("_id").asText(), sourceOf(DocumentFetcher.sourceIn(hit)))));
    }

    public DocumentSource absent() {
        return sourceOf(MissingNode.getInstance());
    }

    private DocumentSource sourceOf(JsonNode source) {
        return new DocumentSource(index, source, source.has(ExpiryField.nameIn(index)));
    }
}
