package org.janusgraph.cdc.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.read.ElementRead;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.elasticsearch.DocumentSource;
import org.janusgraph.cdc.write.elasticsearch.SearchIndexView;
import org.janusgraph.cdc.write.elasticsearch.StoredForm;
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
    private final Supplier<StoredForm> form;
    private volatile boolean absent;

    Inspector(Engine engine, ManagedIndex index, SearchIndexView view, boolean managed) {
        this.engine = engine;
        this.index = index;
        this.view = view;
        this.form = Suppliers.memoize(() -> engine.retrier().get(view::storedForm));
        this.managed = managed;
    }

    /** The index is gone, so every document counts as missing. */
    void assumeEmpty() {
        absent = true;
    }

    boolean isAbsent() {
        return absent;
    }

    /** Whether a document can be wrong in a way that no comparison shows. */
    boolean isPartlyBlind() {
        return form.get().hidesFields();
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
        final boolean elementIsGone;

        Doubt(Change change, String id, DocumentSource expected, boolean elementIsGone) {
            this.change = change;
            this.id = id;
            this.expected = expected;
            this.elementIsGone = elementIsGone;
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
                    doubts.add(new Doubt(change, id, expected, document.isGone()));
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
                judge(answered, fetched);
                answered.clear();
            }
            bytes = 0;
        }

        private void judge(List<Doubt> some, List<DocumentSource> held) {
            Map<String, Suspect> differing = new LinkedHashMap<>();
            Map<String, DocumentSource> sent = new HashMap<>();
            Map<String, DocumentSource> stored = new HashMap<>();
            Streams.forEachPair(some.stream(), held.stream(), (doubt, actual) -> {
                Suspect suspect = differences(doubt, actual);
                if (!suspect.fields.isEmpty()) {
                    differing.put(doubt.id, suspect);
                    if (!doubt.expected.isEmpty() && form.get().hasPipelines()) {
                        sent.put(doubt.id, doubt.expected);
                        stored.put(doubt.id, actual);
                    }
                }
            });
            if (!sent.isEmpty()) {
                Map<String, DocumentSource> first =
                        engine.retrier().get(() -> form.get().afterPipelines(sent));
                Map<String, DocumentSource> second =
                        engine.retrier().get(() -> form.get().afterPipelines(sent));
                stored.forEach((id, actual) -> excuse(
                        requireNonNull(differing.get(id)),
                        actual,
                        requireNonNull(first.get(id)),
                        requireNonNull(second.get(id))));
            }
            differing.values().stream()
                    .filter(suspect -> !suspect.fields.isEmpty())
                    .forEach(suspects::add);
        }
    }

    private Suspect differences(Doubt doubt, DocumentSource actual) {
        // In such an index, a document that shows none of our fields is not thereby empty.
        boolean opaque = form.get().hasPipelines() || isPartlyBlind();
        Map<String, Integer> fields = doubt.expected.differences(actual, managed);
        if (opaque ? !actual.exists() : actual.isEmpty()) {
            return new Suspect(doubt.change, index, Report.Count.MISSING, fields);
        }
        fields.keySet().removeIf(form.get()::hides);
        if (!doubt.expected.isEmpty()) {
            return new Suspect(doubt.change, index, Report.Count.STALE, fields);
        }
        if (opaque && (doubt.elementIsGone || actual.isBlank())) {
            fields.put("_id", 0);
        }
        return new Suspect(doubt.change, index, Report.Count.ORPHANED, fields);
    }

    /** A field is right if it is what the pipelines make, or if they make something else of it each time. */
    private static void excuse(Suspect suspect, DocumentSource actual, DocumentSource made, DocumentSource madeAgain) {
        if (!actual.exists() && made.exists()) {
            return;
        }
        suspect.fields.keySet().retainAll(made.differences(actual, false).keySet());
        suspect.fields.keySet().removeAll(made.differences(madeAgain, false).keySet());
    }

    List<DocumentSource> fetchFirst(List<String> ids) {
        return absent
                ? Collections.nCopies(ids.size(), view.absent())
                : engine.retrier().get(() -> view.fetchFirst(ids));
    }

    /** Reads the elements as they are now, and compares them. */
    List<Suspect> look(List<Change> changes, Report report) {
        return look(changes, report, id -> {});
    }

    private List<Suspect> look(List<Change> changes, Report report, Consumer<String> compared) {
        return engine.retrier().get(() -> {
            Check check = new Check(
                    (id, expected) -> {
                        compared.accept(id);
                        return false;
                    },
                    report);
            engine.read(changes, read -> {
                Document document = documentOf(read, report);
                if (document != null) {
                    check.add(read.change(), read.change().element().documentId(), document);
                }
            });
            return check.finish();
        });
    }

    /** The element that has such an id, or null if no element of any graph could. */
    @Nullable
    Element elementOf(String documentId) {
        Element element = elementIn(engine, documentId);
        return element != null && element.documentId().equals(documentId) ? element : null;
    }

    /** The same, however the id is spelt. */
    static @Nullable Element elementIn(Engine engine, String documentId) {
        try {
            return Element.ofDocument(engine.graph().ids(), documentId);
        } catch (UnreadableException e) {
            return null;
        }
    }

    /** Whether the element, if it existed, could have a document in this index. */
    boolean admits(Element element) {
        return admits(engine, index, element);
    }

    static boolean admits(Engine engine, ManagedIndex index, Element element) {
        return element.isVertex()
                ? index.category() == ElementCategory.VERTEX
                : index.holdsRelationsOf(element.typeId()) && hasKnownType(engine, element);
    }

    static boolean hasKnownType(Engine engine, Element relation) {
        try {
            return engine.retrier().get(() -> engine.schema().types().get(relation.typeId())) != null;
        } catch (UnreadableException e) {
            return false;
        }
    }

    Change changeOf(Element element) {
        return Change.ofDocuments(element, Set.of(index.id()), List.of());
    }

    /** Those of the elements that have a document and should have none. */
    List<Suspect> orphansAmong(List<Element> elements, Report report) {
        List<Suspect> orphans = new ArrayList<>();
        List<Change> admitted = new ArrayList<>();
        for (Element element : elements) {
            if (admits(element)) {
                admitted.add(changeOf(element));
            } else {
                orphans.add(new Suspect(changeOf(element), index, Report.Count.ORPHANED, Map.of("_id", 0)));
            }
        }
        look(admitted, report).stream()
                .filter(suspect -> suspect.kind == Report.Count.ORPHANED)
                .forEach(orphans::add);
        return orphans;
    }

    /** The ids of those documents that are as the graph calls for. */
    Set<String> rightAmong(List<String> documentIds) {
        List<Change> changes = documentIds.stream()
                .map(this::elementOf)
                .filter(Objects::nonNull)
                .filter(this::admits)
                .map(this::changeOf)
                .collect(Collectors.toList());
        Set<String> right = new HashSet<>();
        look(changes, new Report(), right::add)
                .forEach(suspect -> right.remove(suspect.change.element().documentId()));
        return right;
    }
}
