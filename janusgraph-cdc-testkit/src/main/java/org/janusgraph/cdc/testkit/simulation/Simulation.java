package org.janusgraph.cdc.testkit.simulation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.index.IndexBackEnds;
import org.janusgraph.cdc.internal.index.IndexHistory;
import org.janusgraph.cdc.internal.index.IndexWriter;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.storage.Storage;
import org.janusgraph.cdc.internal.storage.keycolumn.KeyColumnStorage;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Indexing;
import org.janusgraph.cdc.internal.wiring.Workers;
import org.janusgraph.cdc.internal.worker.Worker;
import org.janusgraph.cdc.testkit.oracle.Difference;
import org.janusgraph.graphdb.database.serialize.Serializer;
import org.janusgraph.graphdb.database.serialize.StandardSerializer;
import org.jspecify.annotations.Nullable;

/**
 * One run of the real worker against servers in memory, with every choice taken from one seed. It plays a history under
 * random faults, lets things settle, and requires that the index equals the graph.
 */
public final class Simulation {
    private static final Duration TIME_TO_SETTLE = Duration.ofMinutes(10);
    private static final Duration QUIET = Duration.ofSeconds(3);

    /** Far longer than a worker takes. Only a run that is not right yet waits this long. */
    private static final Duration TIME_TO_NOTICE_A_RESTORE = Duration.ofSeconds(30);

    private static final int ALL = Integer.MAX_VALUE;
    private static final int HISTORIES_AT_ONCE = 8;
    private static final int SEEDS_PER_HISTORY = 250;
    private static final LoadingCache<Long, History> HISTORIES =
            CacheBuilder.newBuilder().maximumSize(4 * HISTORIES_AT_ONCE).build(CacheLoader.from(History::new));
    private static final Serializer SERIALIZER = new StandardSerializer();

    private record Running(WorkerProcess process, Worker worker) {}

    private final Scheduler scheduler;
    private final History history;
    private final Cells cells;
    private final EventLog log;
    private final SearchServer search;
    private final Writers writers;
    private final Map<String, DeadLetter> letters = new LinkedHashMap<>();
    private final List<Running> workers = new ArrayList<>();
    private final List<Throwable> crashes = new ArrayList<>();
    /** Most runs have no sweep, so that it cannot hide a broken guard. */
    private final boolean sweeping;

    /** Whether the graph went back to a time after the last stamp that the workers had committed. */
    private boolean restoredUnseen;

    private boolean restored;
    private int started;
    private long storageDownUntilNanos;
    private History.@Nullable Part ending;

    private Simulation(long seed, Consumer<String> story) {
        scheduler = new Scheduler(seed, story);
        history = HISTORIES.getUnchecked(
                seed % HISTORIES_AT_ONCE + seed / (SEEDS_PER_HISTORY * HISTORIES_AT_ONCE) * HISTORIES_AT_ONCE);
        cells = history.empty.copy();
        log = new EventLog(scheduler);
        search = new SearchServer(scheduler);
        writers = new Writers(scheduler, cells, log, search);
        sweeping = scheduler.oneIn(12);
    }

    /**
     * Returns a hash of all that happened.
     *
     * @param story told each thing that happens
     * @throws AssertionError naming the seed
     */
    public static long run(long seed, Consumer<String> story) {
        Simulation simulation = new Simulation(seed, story);
        try {
            simulation.playAndCheck();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "Seed " + seed + ": " + e.getMessage() + "\nReplay it with: bin/simulate --seed " + seed, e);
        }
        return simulation.scheduler.trace();
    }

    private void playAndCheck() {
        for (int left = 1 + scheduler.random.nextInt(3); left > 0; left--) {
            startWorker(sweeping);
        }
        search.unreliable = scheduler.oneIn(2);
        writers.play(history.start, ALL, this::playAnEnding);
        scheduleFault();
        scheduler.runUntil(() -> ending != null, TIME_TO_SETTLE);
        search.unreliable = false;
        writers.losingEvents = false;
        settle(QUIET);
        if (!differences().isEmpty()) {
            settle(TIME_TO_NOTICE_A_RESTORE);
        }
        // The cases in docs/guarantee.md that these faults bring about, and that only the sweep mends.
        boolean leftToTheSweep = restoredUnseen
                || search.overtakenUnseen
                || search.overtakers.stream().anyMatch(WorkerProcess::isGone);
        if ((sweeping || leftToTheSweep) && !differences().isEmpty()) {
            workers.forEach(running -> running.process().kill());
            if (restoredUnseen || anIndexIsMostlyOrphans()) {
                repairByHand();
            }
            startWorker(true);
            scheduler.runUntil(everySecond(() -> differences().isEmpty()), TIME_TO_SETTLE);
        }
        if (!differences().isEmpty()) {
            throw new AssertionError("the index differs from the graph: " + differences());
        }
        // Just after a restore, a cell can be read by the schema that went before.
        if (!restored && !letters.isEmpty()) {
            throw new AssertionError(
                    "there are dead letters: " + Collections2.transform(letters.values(), DeadLetter::toJson));
        }
    }

    private List<Difference> differences() {
        return requireNonNull(ending)
                .expectation()
                .differences(index -> Maps.transformValues(search.store(index).documents(), this::withoutLostKey));
    }

    /** Once a restore has taken a key away, its field counts as the application's own, and may stay. */
    private JsonNode withoutLostKey(JsonNode source) {
        return restored ? source.<ObjectNode>deepCopy().without(History.KEY_OF_ENDING) : source;
    }

    private boolean anIndexIsMostlyOrphans() {
        return differences().stream()
                .filter(difference -> difference.kind() == Difference.Kind.ORPHANED)
                .collect(Collectors.groupingBy(Difference::index, Collectors.counting()))
                .entrySet()
                .stream()
                .anyMatch(orphans -> 2 * orphans.getValue()
                        > search.store(orphans.getKey()).documents().size());
    }

    /** The sweep deletes nothing that may be another graph's, and asks for this instead. */
    private void repairByHand() {
        WorkerProcess command = new WorkerProcess(scheduler, "repair");
        try (Indexing indexing = Indexing.ofAllIndexes(connect(command, () -> {}), Retrier.forCommand(command))) {
            indexing.newScans(result -> {}).repair(new ScanOptions().allowMassDelete(true), false);
        }
    }

    private void playAnEnding() {
        if (!scheduler.oneIn(6)) {
            writers.play(history.ending, ALL, () -> ending = history.ending);
            return;
        }
        Cells backup = cells.copy();
        long backupMillis = scheduler.now().toEpochMilli();
        writers.play(
                history.ending,
                scheduler.random.nextInt(history.ending.commits().size() + 1),
                () -> scheduler.after(scheduler.upTo(8_000), () -> {
                    scheduler.note("the graph is restored");
                    restoredUnseen = log.latestStamp() <= backupMillis;
                    restored = true;
                    cells.restore(backup);
                    writers.play(history.otherEnding, ALL, () -> ending = history.otherEnding);
                }));
    }

    private void settle(Duration quietFor) {
        GraphConnection observer = connect(new WorkerProcess(scheduler, "observer"), () -> {});
        long[] busyAt = {scheduler.nanos()};
        BooleanSupplier quiet = everySecond(() -> {
            if (!log.isConsumed()
                    || writers.updatesInFlight + search.lateWrites > 0
                    || !observer.storedSettings().repairsNeeded().isEmpty()
                    || workers.stream().noneMatch(running -> running.process().answers())) {
                busyAt[0] = scheduler.nanos();
            }
            return scheduler.nanos() - busyAt[0] >= quietFor.toNanos();
        });
        long deadline = scheduler.nanos() + TIME_TO_SETTLE.toNanos();
        scheduler.runUntil(() -> !crashes.isEmpty() || quiet.getAsBoolean(), TIME_TO_SETTLE);
        if (!crashes.isEmpty()) {
            throw new AssertionError("a worker crashed: " + crashes.get(0), crashes.get(0));
        }
        if (scheduler.nanos() >= deadline) {
            throw new AssertionError("the workers never finished. Consumed: " + log.isConsumed() + ", repairs: "
                    + observer.storedSettings().repairsNeeded());
        }
    }

    private BooleanSupplier everySecond(BooleanSupplier condition) {
        long[] next = {0};
        return () -> {
            if (scheduler.nanos() < next[0]) {
                return false;
            }
            next[0] = scheduler.nanos() + 1_000_000_000;
            return condition.getAsBoolean();
        };
    }

    private void scheduleFault() {
        scheduler.after(scheduler.upTo(5_000), () -> {
            if (ending == null) {
                scheduleFault();
                injectFault();
            }
        });
    }

    private void injectFault() {
        Running victim = workers.get(scheduler.random.nextInt(workers.size()));
        int kind = scheduler.random.nextInt(16);
        scheduler.note("fault " + kind + ", " + victim.process().name);
        switch (kind) {
            case 0, 1, 2 -> replace(victim, victim.process()::kill);
            case 3 ->
                replace(victim, () -> {
                    victim.process().leave();
                    victim.worker().supervisor().stop();
                });
            case 4, 5, 6, 7 ->
                victim.process()
                        .pause(scheduler
                                .upTo(scheduler.oneIn(2) ? 5_000 : 25_000)
                                .plusMillis(1));
            case 8 ->
                search.downUntilNanos =
                        scheduler.nanos() + scheduler.upTo(4_000).toNanos();
            case 9, 10 ->
                search.anyStore().blockedUntilNanos =
                        scheduler.nanos() + scheduler.upTo(6_000).toNanos();
            case 11 ->
                storageDownUntilNanos =
                        scheduler.nanos() + scheduler.upTo(3_000).toNanos();
            case 12 -> log.deleteAll(scheduler.random.nextInt(EventLog.PARTITIONS));
            case 13 -> scheduler.after(scheduler.upTo(1_500), search.anyStore().snapshot());
            case 14 -> writers.losingEvents = sweeping && !writers.losingEvents;
            default -> {
                if (workers.size() < 3) {
                    startWorker(sweeping);
                }
            }
        }
    }

    private void replace(Running victim, Runnable end) {
        workers.remove(victim);
        startWorker(sweeping);
        end.run();
    }

    private void startWorker(boolean withSweep) {
        WorkerProcess process = new WorkerProcess(scheduler, "worker " + ++started);
        boolean[] connected = {false};
        GraphConnection connection = connect(process, () -> {
            if (connected[0]) {
                process.travel(true);
                if (scheduler.nanos() < storageDownUntilNanos) {
                    throw new OutageException("Storage", "down");
                }
            }
        });
        WorkerSettings settings = new WorkerSettings(
                Map.of(
                        "cdc.topics", "simulated",
                        "cdc.worker-threads", scheduler.oneIn(5) ? "2" : "1",
                        "cdc.heartbeat-ms", scheduler.oneIn(4) ? "2000" : "0",
                        "cdc.sweep.pause-ms", withSweep ? "8000" : "100000000",
                        "cdc.retry.max-wait-ms", "1000"),
                Set::of);
        Worker worker = Workers.start(
                connection, settings, new SimulatedKit(scheduler, process, log, letters), new CompositeMeterRegistry());
        connected[0] = true;
        CompletableFuture<Void> unused = worker.supervisor().ended().exceptionally(crash -> {
            crashes.add(crash);
            return null;
        });
        workers.add(new Running(process, worker));
    }

    private GraphConnection connect(WorkerProcess process, Runnable travel) {
        IndexBackEnds index = new IndexBackEnds() {
            @Override
            public IndexWriter open(String backingIndex, IndexHistory indexHistory) {
                return new SimulatedIndex(scheduler, process, search, indexHistory);
            }

            @Override
            public Object placeOf(String backingIndex, String store) {
                return store;
            }
        };
        CellsManager manager = new CellsManager(cells, travel, writes -> {});
        manager.listsInOrder = !scheduler.oneIn(4);
        Storage storage = new KeyColumnStorage(process, manager, history.settings);
        return new GraphConnection(
                process,
                storage,
                history.settings,
                SERIALIZER,
                graph -> index,
                (change, whileOpen) -> {
                    throw new UnsupportedOperationException("A worker changes no schema");
                },
                () -> {});
    }
}
