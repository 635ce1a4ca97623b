package org.janusgraph.cdc.testkit.chaos;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.janusgraph.cdc.inspect.WorkerSetup;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Reply;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.oracle.Difference;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Commands;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.JanusGraph;

/** Concurrent random writers, two worker processes and a seeded series of faults, then the oracle. */
public final class Chaos implements AutoCloseable {
    private static final int WRITERS = 3;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** What can go wrong. A restart takes a server ten seconds or more, so those are drawn less often. */
    public enum Fault {
        KILL_WORKER(4),
        STOP_WORKER(2),
        PAUSE_WORKER(4),
        LATE_BULK(4),
        INDEX_UNREACHABLE(3),
        INDEX_OVERLOADED(3),
        ITEMS_REJECTED(3),
        REPLIES_LOST(3),
        PAUSE_ELASTICSEARCH(2),
        PAUSE_CASSANDRA(2),
        PAUSE_KAFKA(2),
        KILL_ELASTICSEARCH(1),
        KILL_KAFKA(1);

        private final int weight;

        Fault(int weight) {
            this.weight = weight;
        }
    }

    /** The outcome of a run. The index equals the graph if there are no differences. */
    public record Result(
            Map<Fault, Long> faults,
            long commits,
            long documents,
            List<Difference> differences,
            List<String> deadLetters) {}

    private final GraphFixture fixture;
    private final Stack stack;
    private final Random dice;
    private final JanusGraph graph;
    private final HttpFaultProxy proxy;
    private final List<Path> workerFiles = new ArrayList<>();
    private final List<ChildJvm> workers = new ArrayList<>();
    private final LongAdder commits = new LongAdder();
    private volatile boolean writing = true;

    public Chaos(GraphFixture fixture, long seed) {
        this.fixture = fixture;
        this.stack = fixture.stack();
        this.dice = new Random(seed);
        // A commit that times out in a pause would be retried after newer ones, and leave the graph itself torn.
        this.graph = fixture.open(Mode.CDC_ONLY, Map.of("storage.cql.request-timeout", 60_000));
        this.proxy = HttpFaultProxy.start(stack.elasticsearch().port());
    }

    public Result run(int faultCount, Consumer<String> log) {
        RandomWorkload.defineSchema(graph);
        for (int i = 0; i < 2; i++) {
            workerFiles.add(fixture.writeWorkerProperties(
                    Mode.CDC_ONLY,
                    proxy.graphOverrides(),
                    Map.of(
                            "cdc.sweep.rate",
                            "0",
                            "cdc.consumer.session.timeout.ms",
                            "6000",
                            "cdc.retry.max-wait-ms",
                            "1000")));
            workers.add(startWorker(i));
        }
        fixture.awaitConsumed(PATIENCE);
        List<CompletableFuture<Void>> writers = IntStream.range(0, WRITERS)
                .mapToObj(i -> startWriter(dice.nextLong()))
                .toList();
        List<Fault> deck = Stream.of(Fault.values())
                .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
                .toList();
        Map<Fault, Long> faults = new EnumMap<>(Fault.class);
        for (int i = 1; i <= faultCount; i++) {
            Fault fault = deck.get(dice.nextInt(deck.size()));
            log.accept("%d/%d %s, %d commits so far".formatted(i, faultCount, fault, commits.sum()));
            inject(fault);
            faults.merge(fault, 1L, Long::sum);
            proxy.clearRequests();
            // A later change can hide a wrong document, so look now and then rather than only at the end.
            if (i % 25 == 0 && i < faultCount) {
                List<Difference> differences = compareAtRest(writers);
                log.accept(differences.size() + " differences");
                if (!differences.isEmpty()) {
                    return new Result(faults, commits.sum(), 0, differences, deadLetters());
                }
                writing = true;
                writers = IntStream.range(0, WRITERS)
                        .mapToObj(n -> startWriter(dice.nextLong()))
                        .toList();
            }
        }
        List<Difference> differences = compareAtRest(writers);
        return new Result(
                faults,
                commits.sum(),
                stack.search().documents(fixture.esIndex("*")).size(),
                differences,
                deadLetters());
    }

    private List<Difference> compareAtRest(List<CompletableFuture<Void>> writers) {
        writing = false;
        writers.forEach(CompletableFuture::join);
        fixture.awaitConsumed(PATIENCE);
        return Oracle.differences(graph, fixture);
    }

    private void inject(Fault fault) {
        int worker = dice.nextInt(workers.size());
        ChildJvm victim = workers.get(worker);
        if (!victim.isAlive()) {
            throw new AssertionError("A worker died by itself:\n" + victim.output());
        }
        Duration length = Duration.ofMillis(300 + dice.nextInt(dice.nextInt(5) == 0 ? 8_000 : 1_500));
        switch (fault) {
            case KILL_WORKER, STOP_WORKER -> {
                if (fault == Fault.STOP_WORKER) {
                    victim.terminate();
                    victim.awaitExit(Duration.ofSeconds(10));
                }
                victim.kill();
                workers.set(worker, startWorker(worker));
                sleep(length);
            }
            case PAUSE_WORKER -> during(length, victim::pause, victim::resume);
            case LATE_BULK -> {
                // Its worker is told of a failure at once, and moves on while the request is still on its way.
                AtomicBoolean first = new AtomicBoolean(true);
                proxy.intercept(request -> request.isBulk() && first.getAndSet(false), (request, forward) -> {
                    CompletableFuture<Void> unused = CompletableFuture.runAsync(
                            () -> {
                                Reply ignored = forward.apply(request);
                            },
                            CompletableFuture.delayedExecutor(length.toMillis(), TimeUnit.MILLISECONDS));
                    return Reply.error(504);
                });
                during(length.plusMillis(500), () -> {}, proxy::reset);
            }
            case INDEX_UNREACHABLE -> during(length, proxy::refuseConnections, proxy::reset);
            case INDEX_OVERLOADED -> during(length, () -> proxy.respond(request -> true, 429), proxy::reset);
            case ITEMS_REJECTED ->
                during(length, () -> proxy.failBulkItems(item -> item.text().hashCode() % 2 == 0, 429), proxy::reset);
            case REPLIES_LOST -> during(length, () -> proxy.intercept(Request::isBulk, Chaos::loseReply), proxy::reset);
            case PAUSE_ELASTICSEARCH -> during(length, stack.elasticsearch()::pause, stack.elasticsearch()::resume);
            case PAUSE_CASSANDRA -> during(length, stack.cassandra()::pause, stack.cassandra()::resume);
            case PAUSE_KAFKA -> during(length, stack.kafka()::pause, stack.kafka()::resume);
            case KILL_ELASTICSEARCH -> during(length, stack.elasticsearch()::kill, stack.elasticsearch()::start);
            case KILL_KAFKA -> during(length, stack.kafka()::kill, stack.kafka()::start);
        }
        sleep(Duration.ofMillis(dice.nextInt(1_000)));
    }

    private static Reply loseReply(Request request, Function<Request, Reply> forward) {
        throw new IllegalStateException("The reply " + forward.apply(request).status() + " is lost");
    }

    private static void during(Duration length, Runnable begin, Runnable end) {
        begin.run();
        sleep(length);
        end.run();
    }

    private static void sleep(Duration time) {
        Uninterruptibles.sleepUninterruptibly(time);
    }

    private ChildJvm startWorker(int number) {
        Path file = workerFiles.get(number);
        return Commands.janusgraphCdc(file.resolveSibling("worker-" + number + ".log"), "run", file.toString())
                .start();
    }

    private CompletableFuture<Void> startWriter(long seed) {
        RandomWorkload workload = new RandomWorkload(graph, seed);
        return CompletableFuture.runAsync(
                () -> {
                    while (writing) {
                        workload.commit();
                        commits.increment();
                        sleep(Duration.ofMillis(50));
                    }
                },
                task -> new Thread(task, "writer").start());
    }

    private List<String> deadLetters() {
        try (DeadLetters topic = WorkerSetup.load(workerFiles.get(0)).openDeadLetters()) {
            return topic.read().stream()
                    .map(problem -> problem.letter().toJson())
                    .toList();
        }
    }

    @Override
    public void close() {
        writing = false;
        workers.forEach(ChildJvm::kill);
        proxy.close();
    }
}
