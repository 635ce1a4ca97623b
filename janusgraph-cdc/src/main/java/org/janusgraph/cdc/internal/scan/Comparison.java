package org.janusgraph.cdc.internal.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.read.ElementRead;
import org.janusgraph.cdc.internal.read.ElementScanner;
import org.janusgraph.cdc.internal.read.Elements;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.storage.RowRange;

/** Compares in both directions, and hands each difference on for a second look. */
final class Comparison {
    private static final int MAX_WAITING_SUSPECTS = 100_000;
    private static final int SCROLL_PAGE = 2_000;
    private static final int MAX_SLICES = 1_024;
    private static final int SAMPLE_SIZE = 500;
    private static final int MIN_MASS_DELETE = 5;

    private final Retrier retrier;
    private final String graphName;
    private final Elements elements;
    private final RowRange range;

    private final ScanOptions options;
    private final List<DocumentChecker> checkers;
    private final ElementScanner scanner;
    private final ScanRate rate;
    final boolean mayDeleteAny;
    private final Map<DocumentChecker, DocumentOwnership> ownership = new HashMap<>();
    private final Map<DocumentChecker, DriftConfirmer> confirmers = new HashMap<>();
    private final IndexPreview preview = new IndexPreview();
    /** The ids of the documents whose elements the scan of the graph has met. */
    final HashedTexts seen = new HashedTexts();

    private final Semaphore waiting = new Semaphore(MAX_WAITING_SUSPECTS);

    /** @param mayDeleteAny whether to delete whatever is not known to be another graph's */
    Comparison(
            Retrier retrier,
            String graphName,
            Elements elements,
            ScanOptions options,
            List<DocumentChecker> checkers,
            ScanRate rate,
            boolean mayDeleteAny) {
        this.retrier = retrier;
        this.graphName = graphName;
        this.elements = elements;
        this.options = options;
        this.checkers = checkers;
        this.rate = rate;
        this.mayDeleteAny = mayDeleteAny;
        this.scanner = elements.scanner(Lists.transform(checkers, checker -> checker.index));
        this.range = elements.shard(options.shard(), options.shards());
    }

    void use(DocumentChecker checker, DocumentOwnership owner, DriftConfirmer confirmer) {
        ownership.put(checker, owner);
        confirmers.put(checker, confirmer);
    }

    /** Whether another keyspace's graph has an index of the same name. */
    boolean mayBeShared(DocumentChecker checker) {
        return requireNonNull(ownership.get(checker)).mayBeShared();
    }

    /** Run before the graph's parts, these spare them most fetches. Only a whole scan at full speed gains from that. */
    List<ScanPart> previewParts() {
        if (options.sample() || options.shards() > 1 || Double.isFinite(options.rate())) {
            return List.of();
        }
        return perSlice(
                checkers,
                (checker, slice, slices) -> new ScanPart(
                        "preview",
                        tally ->
                                CompletableFuture.runAsync(() -> preview.read(checker, slice, slices), Runnable::run)));
    }

    /** Best run after the graph's parts, since each element that those have met spares these a read. */
    List<ScanPart> indexParts() {
        return indexParts(checkers);
    }

    List<ScanPart> indexParts(List<DocumentChecker> some) {
        return perSlice(
                some,
                (checker, slice, slices) -> new ScanPart(
                        "index " + checker.index.id() + " " + slice + "/" + slices,
                        tally -> scanIndex(checker, slice, slices, tally)));
    }

    private interface SliceWork {
        ScanPart partFor(DocumentChecker checker, int slice, int slices);
    }

    private List<ScanPart> perSlice(List<DocumentChecker> some, SliceWork work) {
        List<ScanPart> parts = new ArrayList<>();
        for (DocumentChecker checker : some) {
            if (checker.isAbsent()) {
                continue;
            }

            int slices = options.sample() ? 1 : Math.min(MAX_SLICES, retrier.get(checker.reader::slices));
            IntStream.range(0, slices).forEach(slice -> parts.add(work.partFor(checker, slice, slices)));
        }
        return parts;
    }

    List<ScanPart> graphParts() {
        return ScanPart.ofRanges(range, this::scanGraph);
    }

    private CompletableFuture<?> scanGraph(RowRange rows, Tally tally) {
        List<CompletableFuture<?>> confirmations = new ArrayList<>();
        scanner.scan(rows, new ReportingSink(Lists.transform(checkers, checker -> checker.index), tally) {
            @Override
            public boolean accept(List<ElementRead> reads, long readStartNanos) {
                rate.admit(reads.size());
                for (DocumentChecker checker : checkers) {
                    confirmations.add(confirmLater(checker, compare(checker, reads, tally), tally));
                }
                confirmations.removeIf(Comparison::hasSucceeded);
                return !options.sample();
            }
        });
        return CompletableFuture.allOf(confirmations.toArray(CompletableFuture<?>[]::new));
    }

    private List<Difference> compare(DocumentChecker checker, List<ElementRead> reads, Tally tally) {
        DocumentChecker.Check check =
                checker.new Check((id, source) -> preview.holds(checker.index, id, source), tally);
        int expected = 0;
        for (ElementRead read : reads) {
            Document document = checker.documentOf(read, tally);
            if (document == null && read.change().isCertain(checker.index)) {
                // It was reported as unreadable, and once is enough.
                seen.add(checker.index, read.change().element().documentId());
            } else if (document != null && !document.isEmpty()) {
                String id = read.change().element().documentId();
                seen.add(checker.index, id);
                check.add(read.change(), id, document);
                expected++;
            }
        }
        tally.add(checker.index.name(), Report.Count.EXPECTED, expected);
        return check.finish();
    }

    private CompletableFuture<?> scanIndex(DocumentChecker checker, int slice, int slices, Tally tally) {
        // A scroll does not outlive its server's restart, so the slice starts again, and its count with it.
        return retrier.get(() -> {
            Tally attempt = new Tally();
            List<CompletableFuture<?>> confirmations = new ArrayList<>();
            Consumer<List<String>> page =
                    ids -> confirmations.add(confirmLater(checker, orphans(checker, ids, attempt), attempt));
            if (options.sample()) {
                page.accept(checker.reader.randomIds(SAMPLE_SIZE));
            } else {
                // At a low rate, a full page would outlast the scroll.
                checker.reader.forEachId(
                        slice, slices, (int) Doubles.constrainToRange(options.rate() * 30, 1, SCROLL_PAGE), page);
            }
            return CompletableFuture.allOf(confirmations.toArray(CompletableFuture<?>[]::new))
                    .thenRun(() -> tally.addAll(attempt));
        });
    }

    private List<Difference> orphans(DocumentChecker checker, List<String> documentIds, Tally tally) {
        List<Element> unmet = new ArrayList<>();
        List<String> strange = new ArrayList<>();
        int met = 0;
        for (String id : documentIds) {
            if (seen.contains(checker.index, id)) {
                met++;
                continue;
            }
            Element element = elements.namedExactly(id);
            if (element == null && options.shard() == 1) {
                strange.add(id);
            } else if (element != null && range.contains(element.row())) {
                unmet.add(element);
            }
        }
        dealWithStrange(checker, strange, tally);
        tally.add(checker.index.name(), Report.Count.HELD, met + unmet.size());
        if (unmet.isEmpty()) {
            return List.of();
        }
        rate.admit(unmet.size());
        // The scan of the graph reports on the elements that exist.
        return checker.orphansAmong(unmet, tally);
    }

    /** Some name an element in a way that its writers do not, such as with another delimiter. */
    private void dealWithStrange(DocumentChecker checker, List<String> documentIds, Tally tally) {
        String index = checker.index.name();
        List<String> misspelt = new ArrayList<>();
        for (String id : documentIds) {
            if (elements.named(id) == null) {
                tally.add(index, Report.Count.FAILED, id, "no element of this graph can have this document id");
            } else if (mayDeleteAny && !mayBeShared(checker)) {
                misspelt.add(id);
            } else {
                tally.add(
                        index,
                        Report.Count.FAILED,
                        id,
                        "this graph spells that element's id differently. To delete it, run repair with --allow-mass-delete");
            }
        }
        if (!misspelt.isEmpty()) {
            retrier.run(() -> checker.reader.admin().deleteUnfenced(misspelt));
            tally.add(index, Report.Count.ORPHANED, misspelt.size());
            tally.add(index, Report.Count.WRITTEN, misspelt.size());
        }
    }

    private CompletableFuture<?> confirmLater(DocumentChecker checker, List<Difference> differences, Tally tally) {
        if (differences.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        while (!waiting.tryAcquire(differences.size())) {
            retrier.sleep(Duration.ofMillis(20));
        }
        return requireNonNull(confirmers.get(checker))
                .take(differences, tally)
                .whenComplete((done, failure) -> waiting.release(differences.size()));
    }

    /** Most of an index having no elements is what a wrong keyspace looks like. Says so, if that is the case. */
    Optional<String> massDeleteWarning(DocumentChecker checker) {
        List<String> ids =
                retrier.get(() -> checker.reader.count() == 0 ? List.of() : checker.reader.randomIds(SAMPLE_SIZE));
        List<Element> known = ids.stream()
                .map(elements::namedExactly)
                .filter(Objects::nonNull)
                .collect(Collectors.toList());
        List<Difference> found = checker.orphansAmong(known, new Tally());
        DocumentOwnership owner = requireNonNull(ownership.get(checker));
        // What it learns here protects the documents that the scan meets first.
        owner.objections(found);
        int orphans = ids.size() - known.size() + found.size();
        if (!isMassDelete(orphans, ids.size())) {
            return Optional.empty();
        }
        if (mayDeleteAny) {
            return owner.otherKeyspace()
                    .map(other -> "the search index of " + checker.index.name()
                            + " belongs to another graph, in keyspace " + other + ".");
        }
        return Optional.of(String.format(
                "%d of %d sampled documents of the index %s have no element in keyspace %s. If that is the right keyspace, run repair with --allow-mass-delete.",
                orphans, ids.size(), checker.index.name(), graphName));
    }

    private static boolean hasSucceeded(CompletableFuture<?> work) {
        return work.isDone() && !work.isCompletedExceptionally();
    }

    static boolean isMassDelete(long orphans, long documents) {
        return orphans >= MIN_MASS_DELETE && orphans * 2 > documents;
    }
}
