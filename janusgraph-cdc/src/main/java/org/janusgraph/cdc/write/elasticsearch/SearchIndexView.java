package org.janusgraph.cdc.write.elasticsearch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.graph.GraphIds;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.IndexMissingException;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;
import org.janusgraph.graphdb.internal.ElementCategory;

/** What one search index holds. Only {@link #recreate} and {@link #addMappings} change it. */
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
        this.documents = new DocumentFetcher(client, name, this::target);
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

    /** Whether an ingest pipeline makes the stored source differ from what was sent. */
    public boolean isRewritten() {
        return settings.getSubset(ElasticSearchIndex.ES_INGEST_PIPELINES).containsKey(index.store());
    }

    public DocumentSource expected(Document document) {
        try {
            Map<String, Object> source = provider.get().getNewDocument(document.entries(), index.fieldInformation());
            return new DocumentSource(
                    index,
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
        refresh();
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
                        .allMatch(hit -> sink.test(hit.path("_id").asText(), sourceOf(hit.path("_source")))));
    }

    private DocumentSource sourceOf(JsonNode source) {
        return new DocumentSource(index, source, source.has(ExpiryField.nameIn(index)));
    }
}
