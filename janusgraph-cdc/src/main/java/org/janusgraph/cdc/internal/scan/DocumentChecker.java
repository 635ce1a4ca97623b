package org.janusgraph.cdc.internal.scan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.MissingNode;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.index.IndexReader;
import org.janusgraph.cdc.internal.index.IngestEffects;
import org.janusgraph.cdc.internal.index.StoredDocument;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.read.ElementRead;
import org.janusgraph.cdc.internal.read.Elements;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.jspecify.annotations.Nullable;

/** Compares elements with their documents in one index. */
final class DocumentChecker {
    private static final int HELD_BYTES = 2 << 20;

    final ManagedIndex index;
    final IndexReader reader;

    /** Whether workers keep it, and so track expiry and follow up on every commit. */
    final boolean managed;

    private final Retrier retrier;
    private final Elements elements;

    private final Supplier<IngestEffects> form;
    private volatile boolean absent;

    DocumentChecker(Retrier retrier, Elements elements, ManagedIndex index, IndexReader reader, boolean managed) {
        this.retrier = retrier;
        this.elements = elements;

        this.index = index;
        this.reader = reader;
        this.form = Suppliers.memoize(() -> retrier.get(reader::ingestEffects));
        this.managed = managed;
    }

    Optional<String> obstacle(boolean toWriting) {
        return retrier.get(() -> reader.admin().obstacle(toWriting));
    }

    /** @throws UnusableIndexException if it is another graph's */
    Optional<String> absence() {
        try {
            retrier.run(reader.admin()::check);
            return Optional.empty();
        } catch (UnusableIndexException e) {
            if (e.isForeign()) {
                throw e;
            }
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Why a repair would have to leave it out. */
    Optional<String> trouble() {
        try {
            return obstacle(true).or(this::absence);
        } catch (UnusableIndexException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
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
        return index.fields().stream().anyMatch(field -> form.get().hides(field.name()));
    }

    /** What the read calls for in this index, if anything. An element that cannot be read is reported and never judged. */
    @Nullable
    Document documentOf(ElementRead read, Tally tally) {
        try {
            return read.change().isCertain(index)
                    ? Objects.requireNonNullElse(retrier.get(() -> read.documentFor(index)), Document.NONE)
                    : null;
        } catch (UnreadableException e) {
            tally.add(index.name(), Report.Count.FAILED, read.change().element(), String.valueOf(e.getMessage()));
            return null;
        }
    }

    /** A document that has to be fetched. */
    private static final class Doubt {
        final Change change;
        final String id;
        final StoredDocument expected;
        final boolean elementIsGone;

        Doubt(Change change, String id, StoredDocument expected, boolean elementIsGone) {
            this.change = change;
            this.id = id;
            this.expected = expected;
            this.elementIsGone = elementIsGone;
        }
    }

    /** Compares the documents that it is given, a few megabytes at a time. */
    final class Check {
        private final BiPredicate<String, StoredDocument> cleared;
        private final Tally tally;
        private final List<Difference> differences = new ArrayList<>();
        private final List<Doubt> doubts = new ArrayList<>();
        private long bytes;

        /** @param cleared given a document's id and what it should hold, says whether it is known to hold that */
        Check(BiPredicate<String, StoredDocument> cleared, Tally tally) {
            this.cleared = cleared;
            this.tally = tally;
        }

        void add(Change change, String id, Document document) {
            try {
                StoredDocument expected = reader.expected(document, index);
                if (!cleared.test(id, expected)) {
                    doubts.add(new Doubt(change, id, expected, document.isGone()));
                    bytes += document.bytes();
                }
            } catch (UnreadableException e) {
                tally.add(index.name(), Report.Count.FAILED, change.element(), String.valueOf(e.getMessage()));
            }
            if (bytes > HELD_BYTES) {
                compare();
            }
        }

        List<Difference> finish() {
            compare();
            return differences;
        }

        private void compare() {
            while (!doubts.isEmpty()) {
                List<StoredDocument> fetched = fetchFirst(Lists.transform(doubts, doubt -> doubt.id));
                List<Doubt> answered = doubts.subList(0, fetched.size());
                judge(answered, fetched);
                answered.clear();
            }
            bytes = 0;
        }

        private void judge(List<Doubt> some, List<StoredDocument> held) {
            Map<String, Difference> differing = new LinkedHashMap<>();
            Map<String, StoredDocument> sent = new HashMap<>();
            Map<String, StoredDocument> stored = new HashMap<>();
            Streams.forEachPair(some.stream(), held.stream(), (doubt, actual) -> {
                Difference difference = differenceOf(doubt, actual);
                if (!difference.fields.isEmpty()) {
                    differing.put(doubt.id, difference);
                    if (!doubt.expected.isEmpty() && form.get().hasPipelines()) {
                        sent.put(doubt.id, doubt.expected);
                        stored.put(doubt.id, actual);
                    }
                }
            });
            if (!sent.isEmpty()) {
                Map<String, StoredDocument> first = retrier.get(() -> form.get().afterPipelines(sent));
                Map<String, StoredDocument> second =
                        retrier.get(() -> form.get().afterPipelines(sent));
                stored.forEach((id, actual) -> excuse(
                        requireNonNull(differing.get(id)),
                        actual,
                        requireNonNull(first.get(id)),
                        requireNonNull(second.get(id))));
            }
            differing.values().stream()
                    .filter(difference -> !difference.fields.isEmpty())
                    .forEach(differences::add);
        }
    }

    private Difference differenceOf(Doubt doubt, StoredDocument actual) {
        // In such an index, a document that shows none of our fields is not thereby empty.
        boolean opaque = form.get().hasPipelines() || isPartlyBlind();
        Map<String, Integer> fields = doubt.expected.differences(actual, managed);
        if (opaque ? !actual.exists() : actual.isEmpty()) {
            return new Difference(doubt.change, index, Report.Count.MISSING, fields);
        }
        fields.keySet().removeIf(form.get()::hides);
        if (!doubt.expected.isEmpty()) {
            return new Difference(doubt.change, index, Report.Count.STALE, fields);
        }
        if (opaque && (doubt.elementIsGone || actual.isBlank())) {
            fields.put("_id", 0);
        }
        return new Difference(doubt.change, index, Report.Count.ORPHANED, fields);
    }

    /** A field is right if it is what the pipelines make, or if they make something else of it each time. */
    private static void excuse(
            Difference difference, StoredDocument actual, StoredDocument made, StoredDocument madeAgain) {
        if (!actual.exists() && made.exists()) {
            return;
        }
        difference.fields.keySet().retainAll(made.differences(actual, false).keySet());
        difference.fields.keySet().removeAll(made.differences(madeAgain, false).keySet());
    }

    List<StoredDocument> fetchFirst(List<String> ids) {
        return absent
                ? Collections.nCopies(ids.size(), new StoredDocument(index, MissingNode.getInstance()))
                : retrier.get(() -> reader.fetchFirst(ids));
    }

    /** Reads the elements as they are now, and compares them. */
    List<Difference> look(List<Change> changes, Tally tally) {
        return look(changes, tally, id -> {});
    }

    private List<Difference> look(List<Change> changes, Tally tally, Consumer<String> compared) {
        return retrier.get(() -> {
            Check check = new Check(
                    (id, expected) -> {
                        compared.accept(id);
                        return false;
                    },
                    tally);
            elements.read(changes, read -> {
                Document document = documentOf(read, tally);
                if (document != null) {
                    check.add(read.change(), read.change().element().documentId(), document);
                }
            });
            return check.finish();
        });
    }

    boolean admits(Element element) {
        return elements.fits(element, index);
    }

    Change changeOf(Element element) {
        return Change.ofDocuments(element, Set.of(index.id()), List.of());
    }

    /** Those of the elements that have a document and should have none. */
    List<Difference> orphansAmong(List<Element> candidates, Tally tally) {
        List<Difference> orphans = new ArrayList<>();
        List<Change> admitted = new ArrayList<>();
        for (Element element : candidates) {
            if (admits(element)) {
                admitted.add(changeOf(element));
            } else {
                orphans.add(new Difference(changeOf(element), index, Report.Count.ORPHANED, Map.of("_id", 0)));
            }
        }
        look(admitted, tally).stream()
                .filter(difference -> difference.kind == Report.Count.ORPHANED)
                .forEach(orphans::add);
        return orphans;
    }

    /** The ids of those documents that are as the graph calls for. */
    Set<String> rightAmong(List<String> documentIds) {
        List<Change> changes = documentIds.stream()
                .map(elements::namedExactly)
                .filter(Objects::nonNull)
                .filter(this::admits)
                .map(this::changeOf)
                .collect(Collectors.toList());
        Set<String> right = new HashSet<>();
        look(changes, new Tally(), right::add)
                .forEach(difference -> right.remove(difference.change.element().documentId()));
        return right;
    }
}
