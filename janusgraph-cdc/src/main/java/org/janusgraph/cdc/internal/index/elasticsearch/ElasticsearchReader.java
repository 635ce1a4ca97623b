package org.janusgraph.cdc.internal.index.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.index.IndexAdmin;
import org.janusgraph.cdc.internal.index.IndexReader;
import org.janusgraph.cdc.internal.index.IngestEffects;
import org.janusgraph.cdc.internal.index.StoredDocument;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;

/** Reads the documents of one search index. */
final class ElasticsearchReader implements IndexReader {
    private static final int SIZE_SAMPLE = 20;
    private static final int PREVIEW_PAGE_BYTES = 1 << 20;
    private static final int MAX_PREVIEW_PAGE = 1_000;
    /** For documents so large that fewer fit a page, finding them is a small part of fetching them. */
    private static final int MIN_PREVIEW_PAGE = 50;

    private final DocumentFetcher documents;
    private final SearchClient client;
    private final Configuration settings;
    private final Supplier<ElasticSearchIndex> provider;
    private final ManagedIndex index;
    private final ElasticsearchAdmin admin;

    ElasticsearchReader(
            SearchClient client,
            Configuration settings,
            Supplier<ElasticSearchIndex> provider,
            ManagedIndex index,
            ElasticsearchAdmin admin) {
        this.client = client;
        this.settings = settings;
        this.provider = provider;
        this.index = index;
        this.admin = admin;
        this.documents = new DocumentFetcher(client, admin.name, admin::requireReadable);
    }

    @Override
    public IndexAdmin admin() {
        return admin;
    }

    @Override
    public IngestEffects ingestEffects() {
        return new IngestAndSource(client, settings, index);
    }

    @Override
    public StoredDocument expected(Document document, ManagedIndex of) {
        try {
            Map<String, Object> source = provider.get().getNewDocument(document.entries(), of.fieldInformation());
            return new StoredDocument(
                    of,
                    SearchClient.JSON.readTree(SearchClient.json(source)),
                    document.expiresAtMillis() != Document.NEVER);
        } catch (BackendException | IOException | IllegalArgumentException e) {
            throw new UnreadableException("no document can be made of it: " + ExceptionUtils.getRootCauseMessage(e), e);
        }
    }

    @Override
    public List<StoredDocument> fetchFirst(List<String> documentIds) {
        return documents.fetchFirst(documentIds).stream()
                .map(source -> new StoredDocument(index, source))
                .collect(Collectors.toList());
    }

    @Override
    public long count() {
        return refreshAndCount().path("count").asLong();
    }

    /** A slice that is a whole shard is read in storage order. A smaller one unpacks a block for each document. */
    @Override
    public int slices() {
        return Math.max(1, refreshAndCount().at("/_shards/total").asInt());
    }

    private JsonNode refreshAndCount() {
        try {
            admin.refresh();
        } catch (OutageException e) {
            admin.requireReadable();
            throw e;
        }
        return admin.searches.count();
    }

    @Override
    public List<String> randomIds(int count) {
        return admin.searches.randomHits(count, false).findValuesAsText("_id");
    }

    @Override
    public void forEachId(int slice, int slices, int pageSize, Consumer<List<String>> sink) {
        admin.searches.scroll(slice, slices, pageSize, false, hits -> {
            sink.accept(hits.findValuesAsText("_id"));
            return true;
        });
    }

    /** Reading in storage order costs the server a tenth of fetching by id. */
    @Override
    public void preview(int slice, int slices, BiPredicate<String, StoredDocument> sink) {
        int largest = Streams.stream(admin.searches.randomHits(SIZE_SAMPLE, true))
                .mapToInt(hit -> SearchClient.json(hit).length)
                .max()
                .orElse(1);
        int pageSize = Math.min(MAX_PREVIEW_PAGE, PREVIEW_PAGE_BYTES / largest);
        if (pageSize >= MIN_PREVIEW_PAGE) {
            admin.searches.scroll(
                    slice,
                    slices,
                    pageSize,
                    true,
                    hits -> Streams.stream(hits)
                            .allMatch(hit -> sink.test(
                                    hit.path("_id").asText(),
                                    new StoredDocument(index, DocumentFetcher.sourceIn(hit)))));
        }
    }
}
