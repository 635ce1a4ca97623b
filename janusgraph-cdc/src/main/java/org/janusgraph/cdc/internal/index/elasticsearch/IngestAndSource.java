package org.janusgraph.cdc.internal.index.elasticsearch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.janusgraph.cdc.internal.index.IngestEffects;
import org.janusgraph.cdc.internal.index.StoredDocument;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;

/** How an index changes a document on its way in: by ingest pipelines, and by leaving fields out of its source. */
final class IngestAndSource implements IngestEffects {
    private final SearchClient client;
    private final ManagedIndex index;
    private final String name;
    private final List<String> pipelines = new ArrayList<>();
    private final JsonNode sourceMapping;

    IngestAndSource(SearchClient client, Configuration settings, ManagedIndex index) {
        this.client = client;
        this.index = index;
        this.name = SearchIndex.nameOf(settings, index);
        JsonNode found = client.send(
                        "GET",
                        SearchClient.path(name),
                        Map.of("filter_path", "*.settings.index.*_pipeline,*.mappings._source,*.mappings.*._source"),
                        null,
                        404)
                .body;
        sourceMapping = found.findPath("_source");
        // One that the request names takes the place of the index's default.
        Object named =
                settings.getSubset(ElasticSearchIndex.ES_INGEST_PIPELINES).get(index.store());
        pipelines.add(
                named != null
                        ? named.toString()
                        : found.findPath("default_pipeline").asText());
        pipelines.add(found.findPath("final_pipeline").asText());
        pipelines.removeAll(List.of("", "_none"));
    }

    @Override
    public boolean hasPipelines() {
        return !pipelines.isEmpty();
    }

    @Override
    public boolean hides(String field) {
        JsonNode includes = sourceMapping.path("includes");
        return !sourceMapping.path("enabled").asBoolean(true)
                || (!includes.isEmpty() && !matches(includes, field))
                || matches(sourceMapping.path("excludes"), field);
    }

    /** A pattern takes in the fields below what it names. */
    private static boolean matches(JsonNode patterns, String field) {
        return Streams.stream(patterns)
                .anyMatch(pattern ->
                        field.matches(Pattern.quote(pattern.asText()).replace("*", "\\E.*\\Q") + "(\\..*)?"));
    }

    @Override
    public Map<String, StoredDocument> afterPipelines(Map<String, StoredDocument> sent) {
        Map<String, StoredDocument> documents = new HashMap<>(sent);
        for (String pipeline : pipelines) {
            List<String> ids = List.copyOf(
                    Maps.filterValues(documents, StoredDocument::exists).keySet());
            if (ids.isEmpty()) {
                break;
            }
            Object request = Map.of(
                    "docs",
                    Lists.transform(
                            ids,
                            id -> Map.of(
                                    "_index",
                                    name,
                                    "_id",
                                    id,
                                    "_source",
                                    requireNonNull(documents.get(id)).json())));
            JsonNode results = client.send(
                            "POST",
                            SearchClient.path("_ingest", "pipeline", pipeline, "_simulate"),
                            Map.of(),
                            SearchClient.json(request),
                            400,
                            404)
                    .body
                    .path("docs");
            Streams.forEachPair(ids.stream(), Streams.stream(results), (id, result) -> {
                if (!result.has("error")) {
                    documents.put(id, new StoredDocument(index, result.at("/doc/_source"), false));
                }
            });
        }
        return documents;
    }
}
