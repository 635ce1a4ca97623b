package org.janusgraph.cdc.testkit.bench;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.RateLimiter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Commands;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.janusgraph.cdc.testkit.stack.Unchecked;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;

/** From the return of a commit until its document can be fetched, on a quiet graph and on a busy one. */
final class Latency {
    private static final Duration PHASE = Duration.ofSeconds(20);
    private static final Duration BETWEEN_PROBES = Duration.ofMillis(50);
    private static final int RATE_ROUNDS = 6;

    private final GraphFixture fixture;
    private final JanusGraph graph;
    private final ReferenceGraph reference;

    Latency(Stack stack) {
        fixture = stack.newGraph("latency");
        fixture.createTopic(Benchmark.PARTITIONS);
        graph = fixture.open(Mode.CDC_ONLY);
        fixture.stack().restartStockConnector();
        reference = new ReferenceGraph(graph).define();
    }

    /** Returns whether the index ended equal to the graph. */
    boolean measure() {
        Path properties = fixture.writeWorkerProperties(Mode.CDC_ONLY, Map.of(), Map.of());
        try (fixture;
                ChildJvm worker = Commands.janusgraphCdc(Path.of(properties + ".log"), "run", properties.toString())
                        .start()) {
            // On a stack that has just started, the rate keeps rising for most of a minute.
            double top = DoubleStream.generate(this::sustainedRate)
                    .limit(RATE_ROUNDS)
                    .max()
                    .orElseThrow();
            System.out.printf("Top sustained rate: %,.0f vertices/s, which is %,.0f events/s%n", top, top * 14);
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> writeFor(PHASE, top / 2));
            report("at half that rate", probe());
            load.join();
            report("on a quiet graph", probe());
            fixture.awaitConsumed(PHASE);
            System.out.printf(
                    "Writes per document, keeping up with the writer: %.2f%n",
                    (double) fixture.documentWrites()
                            / Oracle.expectation(graph).size());
            return worker.isAlive() && Oracle.differences(graph, fixture).isEmpty();
        }
    }

    /** One writer flat out, counted until the index has caught up. */
    private double sustainedRate() {
        Stopwatch clock = Stopwatch.createStarted();
        int written = writeFor(PHASE.dividedBy(2), Double.POSITIVE_INFINITY);
        fixture.awaitConsumed(Duration.ofMinutes(2));
        return written / Run.seconds(clock.elapsed());
    }

    private int writeFor(Duration time, double verticesPerSecond) {
        RateLimiter pace = RateLimiter.create(verticesPerSecond);
        int written = 0;
        for (Stopwatch clock = Stopwatch.createStarted(); clock.elapsed().compareTo(time) < 0; ) {
            pace.acquire(ReferenceGraph.VERTICES_PER_COMMIT);
            written += reference.write(ReferenceGraph.VERTICES_PER_COMMIT).size();
        }
        return written;
    }

    /** Probes go out at random moments, whether or not earlier ones have arrived, so a stall counts in full. */
    private List<Long> probe() {
        Random dice = new Random(1);
        ExecutorService watcher = Executors.newSingleThreadExecutor();
        List<Future<Long>> probes = new ArrayList<>();
        for (Stopwatch clock = Stopwatch.createStarted(); clock.elapsed().compareTo(PHASE) < 0; ) {
            Vertex vertex = graph.addVertex(T.label, "person0", "name", "probe");
            graph.tx().commit();
            Stopwatch committed = Stopwatch.createStarted();
            String path = fixture.esIndex("people0") + "/_doc/" + IndexRecordUtil.element2String(vertex.id());
            probes.add(watcher.submit(() -> {
                while (!fixture.stack().search().exists(path)) {
                    Poll.sleep(Duration.ofMillis(5));
                }
                return committed.elapsed().toMillis();
            }));
            Poll.sleep(Duration.ofMillis(dice.nextLong(2 * BETWEEN_PROBES.toMillis())));
        }
        watcher.shutdown();
        return probes.stream()
                .map(probe -> Unchecked.get(() -> probe.get(1, TimeUnit.MINUTES)))
                .toList();
    }

    private static void report(String when, List<Long> millis) {
        Map<Integer, Double> percentiles =
                Quantiles.percentiles().indexes(50, 99).compute(millis);
        System.out.printf(
                "Commit to document %s: median %.0f ms, p99 %.0f ms, of %d probes%n",
                when, percentiles.get(50), percentiles.get(99), millis.size());
    }
}
