package org.janusgraph.cdc.audit;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.schema.ManagedIndex;

/** Runs a scan's parts in parallel, tells of its progress, and remembers it. */
final class Job {
    private static final int THREADS =
            Ints.constrainToRange(2 * Runtime.getRuntime().availableProcessors(), 4, 8);
    private static final Duration REPORT_EVERY = Duration.ofSeconds(2);

    private final ScanOptions options;
    private final Pace pace;
    private final Retrier retrier;
    private final ResumeFile resume;
    private final Stopwatch clock = Stopwatch.createStarted();
    private final Stopwatch phaseClock = Stopwatch.createUnstarted();
    private final AtomicInteger scanned = new AtomicInteger();

    /** Parts that an earlier run did, and that are done again after the others. */
    private Set<String> doubted = Set.of();

    /** @param identity whatever else, beside the indexes and the shard, must be the same for a run to carry on */
    Job(ScanOptions options, Pace pace, Retrier retrier, List<ManagedIndex> indexes, String identity) {
        this.retrier = retrier;
        this.options = options;
        this.pace = pace;
        String fields = indexes.stream()
                .map(index ->
                        index.name() + "#" + index.id() + Lists.transform(index.fields(), ManagedIndex.Field::name))
                .collect(Collectors.joining(" "));
        this.resume = new ResumeFile(
                options.sample ? null : options.resumeFile,
                identity + " " + options.shard + "/" + options.shards + " " + fields);
    }

    /** Whether it carries on from an earlier run. Ask before it runs anything. */
    boolean isResumed() {
        return !resume.isEmpty();
    }

    /** The index may have changed in any way since an earlier run, so that run only decides the order of the parts. */
    Job doubtingEarlierRun() {
        doubted = resume.forget();
        return this;
    }

    Job doubtingEarlierFindings() {
        return resume.isRecentAndClean() ? this : doubtingEarlierRun();
    }

    /** Runs one phase to its end. */
    Job run(List<Part> parts) {
        return run(List::of, parts);
    }

    /** The same, after work that only speeds these parts up, and whose result dies with the process. */
    Job run(Supplier<List<Part>> preparation, List<Part> parts) {
        List<Part> left = parts.stream()
                .filter(part -> !resume.isDone(part.name))
                .sorted(Comparator.comparing(part -> doubted.contains(part.name)))
                .collect(Collectors.toList());
        long again = parts.stream().filter(part -> doubted.contains(part.name)).count();
        long done = parts.size() - left.size() + again;
        if (done > 0) {
            options.progress.accept(String.format(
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
    void recheck(List<Part> parts) {
        resume.addFirstFailures(runUnrecorded(parts));
    }

    Report runUnrecorded(List<Part> parts) {
        Report total = new Report();
        runAll(parts, parts.size(), (name, found) -> total.addAll(found));
        return total;
    }

    private void runAll(List<Part> left, int parts, BiConsumer<String, Report> done) {
        phaseClock.reset().start();
        scanned.set(0);
        ExecutorService threads = Executors.newFixedThreadPool(
                THREADS,
                new ThreadFactoryBuilder()
                        .setNameFormat("cdc-scan-%d")
                        .setDaemon(true)
                        .build());
        CompletableFuture<Void> ended = new CompletableFuture<>();
        try {
            CompletableFuture<?>[] all =
                    left.stream().map(part -> start(part, threads, ended, done)).toArray(CompletableFuture<?>[]::new);
            CompletableFuture<?> finished = CompletableFuture.anyOf(ended, CompletableFuture.allOf(all));
            while (!retrier.await(finished, REPORT_EVERY)) {
                options.progress.accept(progress(parts, left.size()));
            }
        } finally {
            ended.complete(null);
            threads.shutdown();
        }
    }

    Report finish(Comparison bothWays) {
        return run(bothWays::previewParts, bothWays.graphParts())
                .run(bothWays.indexParts())
                .finish();
    }

    Report finish() {
        return resume.close();
    }

    private CompletableFuture<?> start(
            Part part, Executor threads, CompletableFuture<Void> ended, BiConsumer<String, Report> done) {
        return CompletableFuture.completedFuture(part)
                .thenComposeAsync(
                        next -> {
                            if (ended.isDone()) {
                                throw new CancellationException("Another part failed");
                            }
                            CompletableFuture<Report> rest = next.run();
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
                pace.elements(),
                pace.elements() * 1000.0 / clock.elapsed().toMillis(),
                left);
    }
}
