package org.janusgraph.cdc.internal.scan;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.index.StoredDocument;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/**
 * What the indexes held before the scan of the graph, where reading that is cheaper than fetching it. It only ever
 * clears a document: one that it lacks, or has with other content, is fetched.
 */
final class IndexPreview {
    private final HashedTexts documents = new HashedTexts();
    private final Set<Long> previewed = ConcurrentHashMap.newKeySet();

    void read(DocumentChecker checker, int slice, int slices) {
        try {
            checker.reader.preview(slice, slices, (id, source) -> {
                previewed.add(checker.index.id());
                return documents.add(checker.index, textOf(id, source));
            });
        } catch (OutageException e) {
            // Or a page of larger documents than it expected. The fetches cope with both.
        }
    }

    boolean holds(ManagedIndex index, String documentId, StoredDocument expected) {
        return previewed.contains(index.id()) && documents.contains(index, textOf(documentId, expected));
    }

    private static String textOf(String documentId, StoredDocument source) {
        return documentId + " " + source.content();
    }
}
