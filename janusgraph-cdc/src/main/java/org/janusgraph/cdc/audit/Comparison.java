package org.janusgraph.cdc.audit;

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
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.ChangeSet;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.graph.TokenRange;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.read.ElementRead;
import org.janusgraph.cdc.read.ElementScanner;
import org.jspecify.annotations.Nullable;

/** Compares in both directions, looks again at each difference, and reports the ones that lasted. */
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
    private final @Nullable Consumer<Outcome> repaired;
    private final Preview preview = new Preview();
    /** The ids of the documents whose elements the scan of the graph has met. */
    private final Fingerprints seen = new Fingerprints();

    private final Semaphore waiting = new Semaphore(MAX_WAITING_SUSPECTS);
    private final Executor later;

    /** @param repaired null to change nothing */
    Comparison(
            Engine engine,
            ScanOptions options,
            List<Inspector> inspectors,
            Pace pace,
            Executor threads,
            @Nullable Consumer<Outcome> repaired) {
        this.engine = engine;
        this.options = options;
        this.inspectors = inspectors;
        this.scanner = engine.scanner(Lists.transform(inspectors, inspector -> inspector.index));
        this.pace = pace;
        this.repaired = repaired;
        this.later = CompletableFuture.delayedExecutor(options.settleTime.toMillis(), TimeUnit.MILLISECONDS, threads);
    }

    /** Run before the graph's parts, these spare them most fetches. Only a whole scan at full speed gains from that. */
    List<Part> previewParts() {
        if (options.sample || options.shards > 1 || Double.isFinite(options.rate)) {
            return List.of();
        }
        return perSlice((inspector, slice, slices) -> new Part(
                "preview",
                report -> CompletableFuture.runAsync(() -> preview.read(inspector, slice, slices), Runnable::run)));
    }

    /** Best run after the graph's parts, since each element that those have met spares these a read. */
    List<Part> indexParts() {
        return perSlice((inspector, slice, slices) -> new Part(
                "index " + inspector.index.id() + " " + slice + "/" + slices,
                report -> scanIndex(inspector, slice, slices, report)));
    }

    private interface SliceWork {
        Part partFor(Inspector inspector, int slice, int slices);
    }

    private List<Part> perSlice(SliceWork work) {
        List<Part> parts = new ArrayList<>();
        for (Inspector inspector : inspectors) {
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
            if (document != null && !document.isEmpty()) {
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
        List<Change> unmet = new ArrayList<>();
        int met = 0;
        for (String id : documentIds) {
            if (seen.contains(inspector.index, id)) {
                met++;
                continue;
            }
            Change change = inspector.changeOf(id);
            if (change == null && options.shard == 1) {
                report.add(
                        inspector.index.name(),
                        Report.Count.FAILED,
                        id,
                        "no element of this graph can have this document id");
            } else if (change != null
                    && options.range().contains(change.element().row())) {
                unmet.add(change);
            }
        }
        report.add(inspector.index.name(), Report.Count.HELD, met + unmet.size());
        if (unmet.isEmpty()) {
            return List.of();
        }
        pace.admit(unmet.size());
        // The scan of the graph reports on the elements that exist.
        List<Suspect> suspects = inspector.look(unmet, new Report());
        suspects.removeIf(suspect -> suspect.kind != Report.Count.ORPHANED);
        return suspects;
    }

    private CompletableFuture<?> confirmLater(Inspector inspector, List<Suspect> suspects, Report report) {
        if (suspects.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        while (!waiting.tryAcquire(suspects.size())) {
            engine.retrier().sleep(Duration.ofMillis(20));
        }
        return CompletableFuture.supplyAsync(() -> confirm(inspector, suspects, report), later)
                // With CDC off, no worker follows up on a commit whose own write crossed ours.
                .thenCompose(written -> written.isEmpty() || inspector.managed
                        ? CompletableFuture.completedFuture(written)
                        : CompletableFuture.supplyAsync(() -> confirm(inspector, written, new Report()), later))
                .whenComplete((done, failure) -> waiting.release(suspects.size()));
    }

    /** Returns the ones that it wrote. That includes busy ones, whose drift may never look the same twice. */
    private List<Suspect> confirm(Inspector inspector, List<Suspect> suspects, Report report) {
        Map<Element, Suspect> before = new HashMap<>();
        suspects.forEach(suspect -> before.put(suspect.change.element(), suspect));
        List<Suspect> differing = inspector.look(Lists.transform(suspects, suspect -> suspect.change), report);
        ChangeSet changes = new ChangeSet();
        for (Suspect now : differing) {
            changes.add(now.change);
            if (now.confirms(requireNonNull(before.get(now.change.element())))) {
                report.add(now.index.name(), now.kind, now.change.element(), String.join(", ", now.fields.keySet()));
            }
        }
        if (repaired == null || differing.isEmpty()) {
            return List.of();
        }
        long count = changes.size();
        Outcome outcome = engine.apply(changes);
        Findings.record(outcome, Map.of(inspector.index, count), report);
        repaired.accept(outcome);
        return differing;
    }

    /** Most of an index having no elements is what a wrong keyspace looks like. Says so, if that is the case. */
    Optional<String> massDeleteWarning() {
        for (Inspector inspector : inspectors) {
            List<String> ids = engine.retrier()
                    .get(() -> inspector.view.count() == 0 ? List.of() : inspector.view.randomIds(SAMPLE_SIZE));
            List<Change> known = ids.stream()
                    .map(inspector::changeOf)
                    .filter(Objects::nonNull)
                    .collect(Collectors.toList());
            long orphans = ids.size()
                    - known.size()
                    + inspector.look(known, new Report()).stream()
                            .filter(suspect -> suspect.kind == Report.Count.ORPHANED)
                            .count();
            if (orphans >= MIN_MASS_DELETE && orphans * 2 > ids.size()) {
                return Optional.of(String.format(
                        "%d of %d sampled documents of the index %s have no element in keyspace %s. If that is the right keyspace, run repair with --allow-mass-delete.",
                        orphans,
                        ids.size(),
                        inspector.index.name(),
                        engine.graph().keyspace()));
            }
        }
        return Optional.empty();
    }

    private static boolean hasSucceeded(CompletableFuture<?> work) {
        return work.isDone() && !work.isCompletedExceptionally();
    }
}
