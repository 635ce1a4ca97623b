package org.janusgraph.cdc.internal.wiring;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.source.Source;
import org.janusgraph.cdc.internal.worker.DeadLetterResolver;
import org.janusgraph.cdc.internal.worker.DeliveryReader;
import org.janusgraph.cdc.internal.worker.EventIntake;
import org.janusgraph.cdc.internal.worker.ExpiryTask;
import org.janusgraph.cdc.internal.worker.HeartbeatSender;
import org.janusgraph.cdc.internal.worker.HeldWork;
import org.janusgraph.cdc.internal.worker.IndexWatch;
import org.janusgraph.cdc.internal.worker.Indexer;
import org.janusgraph.cdc.internal.worker.LagTracker;
import org.janusgraph.cdc.internal.worker.ProgressLog;
import org.janusgraph.cdc.internal.worker.RepairRequests;
import org.janusgraph.cdc.internal.worker.RestoreGuard;
import org.janusgraph.cdc.internal.worker.SearchWatch;
import org.janusgraph.cdc.internal.worker.SourceChecks;
import org.janusgraph.cdc.internal.worker.Sweeper;
import org.janusgraph.cdc.internal.worker.Telemetry;
import org.janusgraph.cdc.internal.worker.WorkBuffer;
import org.janusgraph.cdc.internal.worker.Worker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a worker together, and starts it. */
public final class Workers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

    private final GraphConnection connection;
    private final WorkerSettings settings;
    private final SourceKit kit;
    private final Environment environment;
    private final Retrier retrier;
    private final Indexing indexing;
    private final DeadLetters deadLetters;
    private final RepairRequests repairs;
    private final List<Source> sources = new CopyOnWriteArrayList<>();
    private final LagTracker lagTracker;
    private final Telemetry telemetry;
    private final HeartbeatSender heartbeats;
    private final Worker worker;

    private Workers(
            GraphConnection connection,
            WorkerSettings settings,
            SourceKit kit,
            MeterRegistry registry,
            Set<String> backingIndexes) {
        this.connection = connection;
        this.settings = settings;
        this.kit = kit;
        environment = connection.environment;
        retrier = settings.newRetrier(environment);
        indexing = Indexing.ofManagedIndexes(connection, retrier);
        deadLetters = new DeadLetters(environment, kit.openDeadLetters());
        repairs = new RepairRequests(connection.stored, indexing.schema, backingIndexes);
        lagTracker = new LagTracker(environment, sources, settings.millis(WorkerSettings.HEARTBEAT_MS));
        telemetry = new Telemetry(environment, registry, connection.graph.name(), settings, lagTracker, retrier);
        heartbeats = new HeartbeatSender(environment, retrier, kit.heartbeatWriter(), settings, lagTracker);
        worker = new Worker(environment, retrier, telemetry, this::release);
    }

    /** @throws CdcConfigurationException before anything is consumed, if there is nothing that it could do */
    public static Worker start(
            GraphConnection connection, WorkerSettings settings, SourceKit kit, MeterRegistry registry) {
        Set<String> backingIndexes = connection.stored.requireManagedIndexes(connection.graph.name());
        Workers parts = new Workers(connection, settings, kit, registry, backingIndexes);
        parts.worker.supervisor().start(() -> {
            for (int i = 0; i < settings.number(WorkerSettings.WORKER_THREADS); i++) {
                parts.startPipeline();
            }
            parts.startBackground();
        });
        LOG.info(
                "Maintaining index {} of keyspace {} from {}",
                backingIndexes,
                connection.graph.name(),
                settings.topics());
        return parts.worker;
    }

    private void startPipeline() {
        Source source = kit.newSource(retrier);
        sources.add(source);
        WorkBuffer buffer = new WorkBuffer(environment);
        RestoreGuard restores = new RestoreGuard(
                source, settings.groupId(), connection.notes, indexing.schema, repairs::graphWasRestored);
        DeliveryReader reader = new DeliveryReader(
                environment,
                connection.graph.clock(),
                indexing.schema,
                indexing.newClassifier(),
                lagTracker,
                heartbeats::heard);
        HeldWork heldWork = new HeldWork(environment, source, indexing.held, repairs, telemetry);
        worker.startPipeline(
                source,
                new EventIntake(
                        retrier, source, new SourceChecks(environment, source, restores, repairs), reader, buffer),
                buffer,
                new Indexer(
                        environment,
                        retrier,
                        buffer,
                        indexing.engine,
                        heldWork,
                        restores,
                        repairs,
                        deadLetters,
                        telemetry));
    }

    private void startBackground() {
        BooleanSupplier leader = () -> ownsShare(0);
        worker.startBackground(
                "cdc-progress",
                Duration.ZERO,
                new ProgressLog(environment, retrier, connection.stored, indexing.schema, telemetry));
        worker.startBackground(
                "cdc-index-watch",
                Duration.ZERO,
                new IndexWatch(environment, retrier, indexing.schema, indexing.indexes, indexing.held));
        worker.startBackground(
                "cdc-search-watch", Duration.ZERO, new SearchWatch(retrier, indexing.schema, indexing.indexes));
        worker.startBackground(
                "cdc-expiry",
                Duration.ZERO,
                new ExpiryTask(
                        environment,
                        retrier,
                        indexing.schema,
                        indexing.elements,
                        indexing.indexes,
                        indexing.engine,
                        this::appliedAgain,
                        leader));
        worker.startBackground(
                "cdc-dead-letters",
                Duration.ZERO,
                new DeadLetterResolver(
                        environment,
                        retrier,
                        connection.graph.ids(),
                        indexing.selection,
                        deadLetters,
                        indexing.newReplay(kit.decoder(), deadLetters),
                        leader));
        if (settings.number(WorkerSettings.HEARTBEAT_MS) > 0) {
            worker.startBackground("cdc-heartbeat", settings.millis(WorkerSettings.HEARTBEAT_MS), heartbeats);
        }
        if (settings.number(WorkerSettings.SWEEP_RATE) > 0) {
            Sweeper sweeper = new Sweeper(
                    environment,
                    retrier,
                    settings,
                    connection.stored,
                    indexing.selection,
                    indexing.newScans(this::appliedAgain),
                    telemetry,
                    this::ownsShare);
            worker.startBackground("cdc-sweep", settings.millis(WorkerSettings.SWEEP_PAUSE_MS), sweeper::sweepOnce);
            worker.startBackground("cdc-repair", Duration.ZERO, sweeper::repairLosses);
        }
    }

    private boolean ownsShare(int number) {
        return sources.stream().anyMatch(source -> source.ownsShare(number));
    }

    /** For work that meets the same elements time after time. */
    private void appliedAgain(ApplyResult result) {
        retrier.run(() -> deadLetters.publishNewRefusals(result));
        telemetry.applied(result);
    }

    private void release() {
        indexing.close();
        deadLetters.close();
        kit.close();
        telemetry.close();
    }
}
