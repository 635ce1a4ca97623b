package org.janusgraph.cdc.write.elasticsearch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.IndexMissingException;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;

/** What one search index holds. Only {@link #recreate} changes it. */
public final class SearchIndexView {
    private static final String KEEP_ALIVE = "10m";

    private final SearchClient client;
    private final Configuration settings;
    private final String keyspace;
    private final Supplier<ElasticSearchIndex> provider;
    private final ManagedIndex index;
    private final String name;

    SearchIndexView(
            SearchClient client,
            Configuration settings,
            String keyspace,
            Supplier<ElasticSearchIndex> provider,
            ManagedIndex index) {
        this.client = client;
        this.settings = settings;
        this.keyspace = keyspace;
        this.provider = provider;
        this.index = index;
        this.name = Target.nameOf(settings, index);
    }

    /** @throws IndexMissingException unless it is there, this graph's, and has JanusGraph's mappings */
    public void check() {
        Target unused = target();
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
        Set<String> mapped = Set.of();
        try {
            mapped = target().mappedFields;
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
        try {
            for (String field : index.fieldNames()) {
                if (!mapped.contains(field)) {
                    provider.get()
                            .register(
                                    index.store(),
                                    field,
                                    index.fieldInformation().get(field),
                                    null);
                }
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

    /** In the order of the ids, and as of now rather than of the last refresh. An absent one is empty. */
    public List<DocumentSource> fetch(List<String> ids) {
        Map<String, String> parameters = Map.of("filter_path", "docs.found,docs._source,docs.error.type");
        JsonNode documents = client.send(
                        "POST", SearchClient.path(name, "_mget"), parameters, SearchClient.json(Map.of("ids", ids)))
                .body
                .path("docs");
        List<DocumentSource> sources = new ArrayList<>();
        for (JsonNode document : documents) {
            if (document.has("found")) {
                sources.add(new DocumentSource(
                        index,
                        document.path("_source"),
                        document.path("_source").has(ExpiryField.NAME)));
            }
        }
        if (sources.size() != ids.size()) {
            check();
            throw client.outage(name + " answered " + documents.findPath("error"));
        }
        return sources;
    }

    /** The fields that JanusGraph has registered, and the index has no mapping for. */
    public Set<String> unmappedFields() {
        return Sets.difference(index.fieldNames(), new Target(client, settings, keyspace, index).mappedFields);
    }

    /** As searches see it now. Unlike JanusGraph's provider, which stores scripts and a setting, it changes nothing. */
    long countAsIs() {
        Target unused = new Target(client, settings, keyspace, index);
        return search(SearchClient.path(name, "_count"), Map.of(), Map.of())
                .path("count")
                .asLong();
    }

    public long count() {
        return refreshAndCount().path("count").asLong();
    }

    public int shards() {
        return Math.max(1, refreshAndCount().at("/_shards/total").asInt());
    }

    private JsonNode refreshAndCount() {
        refresh();
        return search(SearchClient.path(name, "_count"), Map.of(), Map.of());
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
        Map<String, Object> query = Map.of("function_score", Map.of("random_score", Map.of()));
        return idsOf(search(
                SearchClient.path(name, "_search"), Map.of(), Map.of("size", count, "_source", false, "query", query)));
    }

    /** Every id of one slice, from 0, a page at a time. */
    public void forEachId(int slice, int slices, int pageSize, Consumer<List<String>> sink) {
        Map<String, Object> request = new HashMap<>(Map.of("size", pageSize, "_source", false, "sort", "_doc"));
        if (slices > 1) {
            request.put("slice", Map.of("id", slice, "max", slices));
        }
        String kept = "_scroll_id,timed_out,_shards.failed,hits.hits._id";
        JsonNode page =
                search(SearchClient.path(name, "_search"), Map.of("scroll", KEEP_ALIVE, "filter_path", kept), request);
        while (!idsOf(page).isEmpty()) {
            sink.accept(idsOf(page));
            page = search(
                    "/_search/scroll",
                    Map.of("filter_path", kept),
                    Map.of(
                            "scroll",
                            KEEP_ALIVE,
                            "scroll_id",
                            page.path("_scroll_id").asText()));
        }
        client.send(
                "DELETE",
                "/_search/scroll",
                Map.of(),
                SearchClient.json(Map.of("scroll_id", page.path("_scroll_id").asText())),
                404);
    }

    /** An answer from only some of the shards comes with status 200. */
    private JsonNode search(String path, Map<String, String> parameters, Map<String, Object> request) {
        SearchClient.Reply reply = client.send("POST", path, parameters, SearchClient.json(request), 404);
        if (reply.status == 404
                || reply.body.at("/_shards/failed").asInt() > 0
                || reply.body.path("timed_out").asBoolean()) {
            check();
            throw client.outage(name + " did not answer a search from all of its shards");
        }
        return reply.body;
    }

    private static List<String> idsOf(JsonNode page) {
        return page.at("/hits/hits").findValuesAsText("_id");
    }
}
