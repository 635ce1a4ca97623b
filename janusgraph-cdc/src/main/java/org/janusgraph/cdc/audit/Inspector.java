package org.janusgraph.cdc.audit;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
    private static final int HELD_BYTES = 2 << 20;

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

    /** What the read calls for in this index, if anything. An element that cannot be read is reported and never judged. */
    @Nullable
    Document documentOf(ElementRead read, Report report) {
        try {
            return read.change().isCertain(index)
                    ? Objects.requireNonNullElse(engine.retrier().get(() -> read.documentFor(index)), Document.NONE)
                    : null;
        } catch (UnreadableException e) {
            report.add(index.name(), Report.Count.FAILED, read.change().element(), String.valueOf(e.getMessage()));
            return null;
        }
    }

    /** A document that has to be fetched. */
    private static final class Doubt {
        final Change change;
        final String id;
        final DocumentSource expected;

        Doubt(Change change, String id, DocumentSource expected) {
            this.change = change;
            this.id = id;
            this.expected = expected;
        }
    }

    /** Compares the documents that it is given, a few megabytes at a time. */
    final class Check {
        private final BiPredicate<String, DocumentSource> cleared;
        private final Report report;
        private final List<Suspect> suspects = new ArrayList<>();
        private final List<Doubt> doubts = new ArrayList<>();
        private long bytes;

        /** @param cleared given a document's id and what it should hold, says whether it is known to hold that */
        Check(BiPredicate<String, DocumentSource> cleared, Report report) {
            this.cleared = cleared;
            this.report = report;
        }

        void add(Change change, String id, Document document) {
            try {
                DocumentSource expected = view.expected(document);
                if (!cleared.test(id, expected)) {
                    doubts.add(new Doubt(change, id, expected));
                    bytes += document.bytes();
                }
            } catch (UnreadableException e) {
                report.add(index.name(), Report.Count.FAILED, change.element(), String.valueOf(e.getMessage()));
            }
            if (bytes > HELD_BYTES) {
                compare();
            }
        }

        List<Suspect> finish() {
            compare();
            return suspects;
        }

        private void compare() {
            while (!doubts.isEmpty()) {
                List<DocumentSource> fetched = fetchFirst(Lists.transform(doubts, doubt -> doubt.id));
                List<Doubt> answered = doubts.subList(0, fetched.size());
                Streams.forEachPair(answered.stream(), fetched.stream(), this::judge);
                answered.clear();
            }
            bytes = 0;
        }

        private void judge(Doubt doubt, DocumentSource actual) {
            DocumentSource expected = doubt.expected;
            Map<String, Integer> fields = expected.differences(actual, managed);
            Report.Count kind = actual.isEmpty()
                    ? Report.Count.MISSING
                    : expected.isEmpty() ? Report.Count.ORPHANED : Report.Count.STALE;
            if (!fields.isEmpty() && !(rewritten && kind == Report.Count.STALE)) {
                suspects.add(new Suspect(doubt.change, index, kind, fields));
            }
        }
    }

    private List<DocumentSource> fetchFirst(List<String> ids) {
        return absent
                ? Collections.nCopies(ids.size(), view.expected(Document.NONE))
                : engine.retrier().get(() -> view.fetchFirst(ids));
    }

    /** Reads the elements as they are now, and compares them. */
    List<Suspect> look(List<Change> changes, Report report) {
        return engine.retrier().get(() -> {
            Check check = new Check((id, expected) -> false, report);
            engine.read(changes, read -> {
                Document document = documentOf(read, report);
                if (document != null) {
                    check.add(read.change(), read.change().element().documentId(), document);
                }
            });
            return check.finish();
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
