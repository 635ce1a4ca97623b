package org.janusgraph.cdc.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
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
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.graph.Neighbour;
import org.janusgraph.cdc.graph.TokenRange;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.read.ElementRead;
import org.janusgraph.cdc.read.ElementScanner;
import org.jspecify.annotations.Nullable;

/** Compares in both directions, and hands each difference on for a second look. */
final class Comparison {
    private static final int MAX_WAITING_SUSPECTS = 100_000;
    private static final int SCROLL_PAGE = 2_000;
    private static final int MAX_SLICES = 1_024;
    private static final int SAMPLE_SIZE = 500;
    private static final int MIN_MASS_DELETE = 5;

    private final Engine engine;
    private final ScanOptions options;
    private final List<Inspector> inspectors;
    private final ElementScanner scanner;
    private final Pace pace;
    private final boolean mayDeleteAny;
    private final Map<Inspector, Ownership> ownership = new HashMap<>();
    private final Map<Inspector, SecondLook> secondLooks = new HashMap<>();
    private final Preview preview = new Preview();
    /** The ids of the documents whose elements the scan of the graph has met. */
    final Fingerprints seen = new Fingerprints();

    private final Semaphore waiting = new Semaphore(MAX_WAITING_SUSPECTS);

    /**
     * @param repaired null to change nothing
     * @param mayDeleteAny whether to delete whatever is not known to be another graph's
     */
    Comparison(
            Engine engine,
            ScanOptions options,
            List<Inspector> inspectors,
            Pace pace,
            Executor threads,
            @Nullable Consumer<Outcome> repaired,
            boolean mayDeleteAny) {
        this.mayDeleteAny = mayDeleteAny;
        this.engine = engine;
        this.options = options;
        this.inspectors = inspectors;
        this.scanner = engine.scanner(Lists.transform(inspectors, inspector -> inspector.index));
        this.pace = pace;
        Executor later =
                CompletableFuture.delayedExecutor(options.settleTime.toMillis(), TimeUnit.MILLISECONDS, threads);
        Supplier<List<Neighbour>> neighbours =
                Suppliers.memoize(() -> engine.retrier().get(() -> Neighbour.allOf(engine.graph())));
        for (Inspector inspector : inspectors) {
            Ownership owner = new Ownership(engine, inspector, neighbours, mayDeleteAny);
            ownership.put(inspector, owner);
            secondLooks.put(inspector, new SecondLook(engine, inspector, owner, later, repaired));
        }
    }

    /** Whether another keyspace's graph has an index of the same name. */
    boolean mayBeShared(Inspector inspector) {
        return requireNonNull(ownership.get(inspector)).mayBeShared();
    }

    /** Run before the graph's parts, these spare them most fetches. Only a whole scan at full speed gains from that. */
    List<Part> previewParts() {
        if (options.sample || options.shards > 1 || Double.isFinite(options.rate)) {
            return List.of();
        }
        return perSlice(
                inspectors,
                (inspector, slice, slices) -> new Part(
                        "preview",
                        report -> CompletableFuture.runAsync(
                                () -> preview.read(inspector, slice, slices), Runnable::run)));
    }

    /** Best run after the graph's parts, since each element that those have met spares these a read. */
    List<Part> indexParts() {
        return indexParts(inspectors);
    }

    List<Part> indexParts(List<Inspector> some) {
        return perSlice(
                some,
                (inspector, slice, slices) -> new Part(
                        "index " + inspector.index.id() + " " + slice + "/" + slices,
                        report -> scanIndex(inspector, slice, slices, report)));
    }

    private interface SliceWork {
        Part partFor(Inspector inspector, int slice, int slices);
    }

    private List<Part> perSlice(List<Inspector> some, SliceWork work) {
        List<Part> parts = new ArrayList<>();
        for (Inspector inspector : some) {
            if (inspector.isAbsent()) {
                continue;
            }
            // A slice that is a whole shard is read in storage order. A smaller one unpacks a block for each document.
            int slices =
                    options.sample ? 1 : Math.min(MAX_SLICES, engine.retrier().get(inspector.view::shards));
            IntStream.range(0, slices).forEach(slice -> parts.add(work.partFor(inspector, slice, slices)));
        }
        return parts;
    }

    List<Part> graphParts() {
        return Part.ofRanges(options.range(), this::scanGraph);
    }

    private CompletableFuture<?> scanGraph(TokenRange range, Report report) {
        List<CompletableFuture<?>> confirmations = new ArrayList<>();
        scanner.scan(range, new Findings(Lists.transform(inspectors, inspector -> inspector.index), report) {
            @Override
            public boolean accept(List<ElementRead> reads, long readStartNanos) {
                pace.admit(reads.size());
                for (Inspector inspector : inspectors) {
                    confirmations.add(confirmLater(inspector, compare(inspector, reads, report), report));
                }
                confirmations.removeIf(Comparison::hasSucceeded);
                return !options.sample;
            }
        });
        return CompletableFuture.allOf(confirmations.toArray(CompletableFuture<?>[]::new));
    }

    private List<Suspect> compare(Inspector inspector, List<ElementRead> reads, Report report) {
        Inspector.Check check = inspector.new Check((id, source) -> preview.holds(inspector.index, id, source), report);
        int expected = 0;
        for (ElementRead read : reads) {
            Document document = inspector.documentOf(read, report);
            if (document == null && read.change().isCertain(inspector.index)) {
                // It was reported as unreadable, and once is enough.
                seen.add(inspector.index, read.change().element().documentId());
            } else if (document != null && !document.isEmpty()) {
                String id = read.change().element().documentId();
                seen.add(inspector.index, id);
                check.add(read.change(), id, document);
                expected++;
            }
        }
        report.add(inspector.index.name(), Report.Count.EXPECTED, expected);
        return check.finish();
    }

    private CompletableFuture<?> scanIndex(Inspector inspector, int slice, int slices, Report report) {
        // A scroll does not outlive its server's restart, so the slice starts again, and its count with it.
        return engine.retrier().get(() -> {
            Report attempt = new Report();
            List<CompletableFuture<?>> confirmations = new ArrayList<>();
            Consumer<List<String>> page =
                    ids -> confirmations.add(confirmLater(inspector, orphans(inspector, ids, attempt), attempt));
            if (options.sample) {
                page.accept(inspector.view.randomIds(SAMPLE_SIZE));
            } else {
                // At a low rate, a full page would outlast the scroll.
                inspector.view.forEachId(
                        slice, slices, (int) Doubles.constrainToRange(options.rate * 30, 1, SCROLL_PAGE), page);
            }
            return CompletableFuture.allOf(confirmations.toArray(CompletableFuture<?>[]::new))
                    .thenRun(() -> report.addAll(attempt));
        });
    }

    private List<Suspect> orphans(Inspector inspector, List<String> documentIds, Report report) {
        List<Element> unmet = new ArrayList<>();
        List<String> strange = new ArrayList<>();
        int met = 0;
        for (String id : documentIds) {
            if (seen.contains(inspector.index, id)) {
                met++;
                continue;
            }
            Element element = inspector.elementOf(id);
            if (element == null && options.shard == 1) {
                strange.add(id);
            } else if (element != null && options.range().contains(element.row())) {
                unmet.add(element);
            }
        }
        dealWithStrange(inspector, strange, report);
        report.add(inspector.index.name(), Report.Count.HELD, met + unmet.size());
        if (unmet.isEmpty()) {
            return List.of();
        }
        pace.admit(unmet.size());
        // The scan of the graph reports on the elements that exist.
        return inspector.orphansAmong(unmet, report);
    }

    /** Some name an element in a way that its writers do not, such as with another delimiter. */
    private void dealWithStrange(Inspector inspector, List<String> documentIds, Report report) {
        String index = inspector.index.name();
        List<String> misspelt = new ArrayList<>();
        for (String id : documentIds) {
            if (Inspector.elementIn(engine, id) == null) {
                report.add(index, Report.Count.FAILED, id, "no element of this graph can have this document id");
            } else if (mayDeleteAny && !mayBeShared(inspector)) {
                misspelt.add(id);
            } else {
                report.add(
                        index,
                        Report.Count.FAILED,
                        id,
                        "this graph spells that element's id differently. To delete it, run repair with --allow-mass-delete");
            }
        }
        if (!misspelt.isEmpty()) {
            engine.retrier().run(() -> inspector.view.deleteUnfenced(misspelt));
            report.add(index, Report.Count.ORPHANED, misspelt.size());
            report.add(index, Report.Count.WRITTEN, misspelt.size());
        }
    }

    private CompletableFuture<?> confirmLater(Inspector inspector, List<Suspect> suspects, Report report) {
        if (suspects.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        while (!waiting.tryAcquire(suspects.size())) {
            engine.retrier().sleep(Duration.ofMillis(20));
        }
        return requireNonNull(secondLooks.get(inspector))
                .take(suspects, report)
                .whenComplete((done, failure) -> waiting.release(suspects.size()));
    }

    /** Most of an index having no elements is what a wrong keyspace looks like. Says so, if that is the case. */
    Optional<String> massDeleteWarning(Inspector inspector) {
        List<String> ids = engine.retrier()
                .get(() -> inspector.view.count() == 0 ? List.of() : inspector.view.randomIds(SAMPLE_SIZE));
        List<Element> known =
                ids.stream().map(inspector::elementOf).filter(Objects::nonNull).collect(Collectors.toList());
        List<Suspect> found = inspector.orphansAmong(known, new Report());
        Ownership owner = requireNonNull(ownership.get(inspector));
        // What it learns here protects the documents that the scan meets first.
        owner.objections(found);
        int orphans = ids.size() - known.size() + found.size();
        if (!isMassDelete(orphans, ids.size())) {
            return Optional.empty();
        }
        if (mayDeleteAny) {
            return owner.otherKeyspace()
                    .map(other -> "the search index of " + inspector.index.name()
                            + " belongs to another graph, in keyspace " + other + ".");
        }
        return Optional.of(String.format(
                "%d of %d sampled documents of the index %s have no element in keyspace %s. If that is the right keyspace, run repair with --allow-mass-delete.",
                orphans, ids.size(), inspector.index.name(), engine.graph().keyspace()));
    }

    static boolean isMassDelete(long orphans, long documents) {
        return orphans >= MIN_MASS_DELETE && orphans * 2 > documents;
    }

    private static boolean hasSucceeded(CompletableFuture<?> work) {
        return work.isDone() && !work.isCompletedExceptionally();
    }
}
