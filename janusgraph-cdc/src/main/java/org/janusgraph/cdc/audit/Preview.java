package org.janusgraph.cdc.audit;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.elasticsearch.DocumentSource;

/**
 * What the indexes held before the scan of the graph. Reading documents in storage order costs the index a tenth of
 * fetching them by id. It only ever clears a document: one that it lacks, or has with other content, is fetched.
 */
final class Preview {
    private static final int PAGE_BYTES = 1 << 20;
    private static final int MAX_PAGE = 1_000;
    /** For documents this large, finding them is a small part of fetching them. */
    private static final int MIN_PAGE = 50;

    private final Fingerprints documents = new Fingerprints();
    private final Map<ManagedIndex, Integer> pageSizes = new ConcurrentHashMap<>();

    void read(Inspector inspector, int slice, int slices) {
        try {
            int pageSize = pageSizes.computeIfAbsent(
                    inspector.index, index -> Math.min(MAX_PAGE, PAGE_BYTES / inspector.view.documentBytes()));
            if (pageSize >= MIN_PAGE) {
                inspector.view.forEachDocument(
                        slice, slices, pageSize, (id, source) -> documents.add(inspector.index, textOf(id, source)));
            }
        } catch (OutageException e) {
            // Or a page of larger documents than the sample had. The fetches cope with both.
        }
    }

    boolean holds(ManagedIndex index, String documentId, DocumentSource expected) {
        return pageSizes.getOrDefault(index, 0) >= MIN_PAGE && documents.contains(index, textOf(documentId, expected));
    }

    private static String textOf(String documentId, DocumentSource source) {
        return documentId + " " + source.content();
    }
}
