package org.janusgraph.cdc.audit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.read.ElementRead;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.elasticsearch.DocumentSource;
import org.janusgraph.cdc.write.elasticsearch.SearchIndexView;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.jspecify.annotations.Nullable;

/** Compares elements with their documents in one index. */
final class Inspector {
    private static final int FETCH_BYTES = 2 << 20;

    final ManagedIndex index;
    final SearchIndexView view;

    /** Whether workers keep it, and so track expiry and follow up on every commit. */
    final boolean managed;

    private final Engine engine;
    private final boolean rewritten;
    private volatile boolean absent;

    Inspector(Engine engine, ManagedIndex index, SearchIndexView view, boolean managed) {
        this.engine = engine;
        this.index = index;
        this.view = view;
        this.rewritten = view.isRewritten();
        this.managed = managed;
    }

    /** The index is gone, so every document counts as missing. */
    void assumeEmpty() {
        absent = true;
    }

    boolean isAbsent() {
        return absent;
    }

    /** What the reads call for in this index. An element that cannot be read is reported and never judged. */
    Map<Change, Document> documents(List<ElementRead> reads, Report report) {
        Map<Change, Document> documents = new LinkedHashMap<>();
        for (ElementRead read : reads) {
            try {
                if (read.change().isCertain(index)) {
                    documents.put(
                            read.change(),
                            Objects.requireNonNullElse(
                                    engine.retrier().get(() -> read.documentFor(index)), Document.NONE));
                }
            } catch (UnreadableException e) {
                report.add(index.name(), Report.Count.FAILED, read.change().element(), String.valueOf(e.getMessage()));
            }
        }
        return documents;
    }

    /** @param cleared given a document's id and what it should hold, says whether it is known to hold that */
    List<Suspect> compare(Map<Change, Document> documents, BiPredicate<String, DocumentSource> cleared, Report report) {
        Map<Change, DocumentSource> doubtful = new LinkedHashMap<>();
        List<String> ids = new ArrayList<>();
        documents.forEach((change, document) -> {
            try {
                String id = change.element().documentId();
                DocumentSource expected = view.expected(document);
                if (!cleared.test(id, expected)) {
                    doubtful.put(change, expected);
                    ids.add(id);
                }
            } catch (UnreadableException e) {
                report.add(index.name(), Report.Count.FAILED, change.element(), String.valueOf(e.getMessage()));
            }
        });
        Iterator<DocumentSource> found = fetch(ids).iterator();
        List<Suspect> suspects = new ArrayList<>();
        doubtful.forEach((change, expected) -> {
            DocumentSource actual = found.next();
            Map<String, Integer> fields = expected.differences(actual, managed);
            Report.Count kind = actual.isEmpty()
                    ? Report.Count.MISSING
                    : expected.isEmpty() ? Report.Count.ORPHANED : Report.Count.STALE;
            if (!fields.isEmpty() && !(rewritten && kind == Report.Count.STALE)) {
                suspects.add(new Suspect(change, index, kind, fields));
            }
        });
        return suspects;
    }

    private List<Suspect> compare(Map<Change, Document> documents, Report report) {
        return compare(documents, (id, expected) -> false, report);
    }

    private List<DocumentSource> fetch(List<String> ids) {
        return absent || ids.isEmpty()
                ? Collections.nCopies(ids.size(), view.expected(Document.NONE))
                : engine.retrier().get(() -> view.fetch(ids));
    }

    /** Reads the elements as they are now, and compares them. */
    List<Suspect> look(List<Change> changes, Report report) {
        return engine.retrier().get(() -> {
            List<Suspect> suspects = new ArrayList<>();
            Map<Change, Document> pending = new LinkedHashMap<>();
            AtomicLong bytes = new AtomicLong();
            engine.read(changes, read -> {
                documents(List.of(read), report).forEach((change, document) -> {
                    pending.put(change, document);
                    bytes.addAndGet(document.storedBytes());
                });
                if (bytes.get() > FETCH_BYTES) {
                    suspects.addAll(compare(pending, report));
                    pending.clear();
                    bytes.set(0);
                }
            });
            suspects.addAll(compare(pending, report));
            return suspects;
        });
    }

    /** The element that a document of this index stands for, or null if no element of this graph could have it. */
    @Nullable
    Change changeOf(String documentId) {
        try {
            Element element = Element.ofDocument(engine.graph().ids(), documentId);
            boolean fits = element.isVertex()
                    ? index.category() == ElementCategory.VERTEX
                    : index.holdsRelationsOf(engine.retrier()
                            .get(() -> engine.schema().types().get(element.typeId()))
                            .longId());
            return fits && element.documentId().equals(documentId)
                    ? Change.ofDocuments(element, Set.of(index.id()), List.of())
                    : null;
        } catch (UnreadableException e) {
            return null;
        }
    }
}
