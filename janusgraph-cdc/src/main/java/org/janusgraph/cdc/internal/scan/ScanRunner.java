package org.janusgraph.cdc.internal.scan;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/** Runs a scan's parts in parallel, tells of its progress, and remembers it. */
final class ScanRunner {
    private static final int THREADS =
            Ints.constrainToRange(2 * Runtime.getRuntime().availableProcessors(), 4, 8);
    private static final Duration REPORT_EVERY = Duration.ofSeconds(2);

    private final ScanOptions options;
    private final ScanRate rate;
    private final Retrier retrier;
    private final ResumeFile resume;
    private final Environment environment;
    private final Stopwatch clock;
    private final Stopwatch phaseClock;
    private int threadCount = THREADS;
    private final AtomicInteger scanned = new AtomicInteger();

    /** Parts that an earlier run did, and that are done again after the others. */
    private Set<String> doubted = Set.of();

    /** @param identity whatever else, beside the indexes and the shard, must be the same for a run to carry on */
    ScanRunner(
            Environment environment,
            ScanOptions options,
            ScanRate rate,
            Retrier retrier,
            List<ManagedIndex> indexes,
            String identity) {
        this.environment = environment;
        this.clock = environment.stopwatch();
        this.phaseClock = environment.stopwatch();
        this.retrier = retrier;
        this.options = options;
        this.rate = rate;
        String fields = indexes.stream()
                .map(index ->
                        index.name() + "#" + index.id() + Lists.transform(index.fields(), ManagedIndex.Field::name))
                .collect(Collectors.joining(" "));
        this.resume = new ResumeFile(
                options.sample() ? null : options.resumeFile(),
                identity + " " + options.shard() + "/" + options.shards() + " " + fields,
                environment.now());
    }

    ScanRunner onOneThread() {
        threadCount = 1;
        return this;
    }

    /** Whether it carries on from an earlier run. Ask before it runs anything. */
    boolean isResumed() {
        return !resume.isEmpty();
    }

    /** The index may have changed in any way since an earlier run, so that run only decides the order of the parts. */
    ScanRunner doubtingEarlierRun() {
        doubted = resume.forget();
        return this;
    }

    ScanRunner doubtingEarlierFindings() {
        return resume.isRecentAndClean() ? this : doubtingEarlierRun();
    }

    /** Runs one phase to its end. */
    ScanRunner run(List<ScanPart> parts) {
        return run(List::of, parts);
    }

    /** The same, after work that only speeds these parts up, and whose result dies with the process. */
    ScanRunner run(Supplier<List<ScanPart>> preparation, List<ScanPart> parts) {
        List<ScanPart> left = parts.stream()
                .filter(part -> !resume.isDone(part.name))
                .sorted(Comparator.comparing(part -> doubted.contains(part.name)))
                .collect(Collectors.toList());
        long again = parts.stream().filter(part -> doubted.contains(part.name)).count();
        long done = parts.size() - left.size() + again;
        if (done > 0) {
            options.progress()
                    .accept(String.format(
                            "Resuming: %d of %d parts were done%s",
                            done, parts.size(), again > 0 ? ", and are checked again last" : ""));
        }
        if (!left.isEmpty()) {
            runUnrecorded(preparation.get());
            runAll(left, parts.size(), resume::finish);
        }
        return this;
    }

    /** A second pass, which is never resumed. Only its failures count: the first pass has counted the rest. */
    void recheck(List<ScanPart> parts) {
        resume.addFirstFailures(runUnrecorded(parts));
    }

    Tally runUnrecorded(List<ScanPart> parts) {
        Tally total = new Tally();
        runAll(parts, parts.size(), (name, found) -> total.addAll(found));
        return total;
    }

    private void runAll(List<ScanPart> left, int parts, BiConsumer<String, Tally> done) {
        phaseClock.reset().start();
        scanned.set(0);
        Environment.ThreadPool threads = environment.newPool("cdc-scan", threadCount);
        CompletableFuture<Void> ended = new CompletableFuture<>();
        try {
            CompletableFuture<?>[] all =
                    left.stream().map(part -> start(part, threads, ended, done)).toArray(CompletableFuture<?>[]::new);
            CompletableFuture<?> finished = CompletableFuture.anyOf(ended, CompletableFuture.allOf(all));
            while (!retrier.await(finished, REPORT_EVERY)) {
                options.progress().accept(progress(parts, left.size()));
            }
        } finally {
            ended.complete(null);
            threads.close();
        }
    }

    Tally finish(Comparison bothWays) {
        return run(bothWays::previewParts, bothWays.graphParts())
                .run(bothWays.indexParts())
                .finish();
    }

    Tally finish() {
        return resume.close();
    }

    private CompletableFuture<?> start(
            ScanPart part, Executor threads, CompletableFuture<Void> ended, BiConsumer<String, Tally> done) {
        return CompletableFuture.completedFuture(part)
                .thenComposeAsync(
                        next -> {
                            if (ended.isDone()) {
                                throw new CancellationException("Another part failed");
                            }
                            CompletableFuture<Tally> rest = next.run();
                            scanned.incrementAndGet();
                            return rest;
                        },
                        threads)
                .thenAccept(found -> done.accept(part.name, found))
                .whenComplete((nothing, failure) -> {
                    if (failure != null) {
                        ended.completeExceptionally(failure);
                    }
                });
    }

    private String progress(int parts, int toDo) {
        int done = scanned.get();
        double seconds = phaseClock.elapsed().toMillis() / 1000.0;
        String left = done == 0 ? "" : String.format(", %.0f s left", seconds * (toDo - done) / done);
        return String.format(
                Locale.ROOT,
                "%3d%%  %,d elements, %,.0f a second%s",
                100 * (parts - toDo + done) / parts,
                rate.elements(),
                rate.elements() * 1000.0 / Math.max(1, clock.elapsed().toMillis()),
                left);
    }
}
