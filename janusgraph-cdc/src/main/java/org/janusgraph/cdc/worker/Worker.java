package org.janusgraph.cdc.worker;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntPredicate;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.consume.ConsumeLoop;
import org.janusgraph.cdc.consume.EventReader;
import org.janusgraph.cdc.consume.RestoreGuard;
import org.janusgraph.cdc.consume.TopicIds;
import org.janusgraph.cdc.deadletter.DeadLetterTopic;
import org.janusgraph.cdc.decode.RecordDecoder;
import org.janusgraph.cdc.failure.Crew;
import org.janusgraph.cdc.graph.GraphConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the threads, and stops them in the order that loses the least work. */
public final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(4);
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(3);

    private final Engine engine;
    private final DeadLetterTopic deadLetters;
    private final TopicIds topicIds;
    private final Pulse pulse;
    private final Telemetry telemetry;
    private final Crew crew = new Crew(this::shutDown);
    private final List<ConsumeLoop> consumers = new CopyOnWriteArrayList<>();
    private final List<Indexer> indexers = new ArrayList<>();
    private final List<Thread> consumerThreads = new ArrayList<>();
    private final List<Thread> indexerThreads = new ArrayList<>();
    private final List<Thread> repairThreads = new ArrayList<>();

    private Worker(GraphConnection graph, WorkerSettings settings, MeterRegistry registry) {
        engine = new Engine(graph, settings.newRetrier());
        deadLetters = new DeadLetterTopic(settings);
        topicIds = new TopicIds(settings, graph.progressNotes());
        pulse = new Pulse(consumers, settings.millis(Setting.HEARTBEAT_MS));
        telemetry = new Telemetry(registry, graph.keyspace(), settings, pulse, engine.retrier());
    }

    /** @throws CdcConfigurationException before anything is consumed, if there is nothing that it could do */
    public static Worker start(
            GraphConnection graph, WorkerSettings settings, RecordDecoder decoder, MeterRegistry registry) {
        Set<String> backingIndexes = graph.requireManagedIndexes();
        EventReader reader = new EventReader(decoder, graph.keyspace(), settings.topics());
        Worker worker = new Worker(graph, settings, registry);
        worker.crew.start(() -> worker.spawn(settings, decoder, reader, backingIndexes));
        LOG.info("Maintaining index {} of keyspace {} from {}", backingIndexes, graph.keyspace(), settings.topics());
        return worker;
    }

    private void spawn(WorkerSettings settings, RecordDecoder decoder, EventReader reader, Set<String> backingIndexes) {
        Losses losses = new Losses(engine.graph().storedSettings(), engine.schema(), backingIndexes);
        Heartbeat heartbeat = new Heartbeat(engine, settings, pulse);
        for (int i = 0; i < settings.number(Setting.WORKER_THREADS); i++) {
            ConsumeLoop consumer = new ConsumeLoop(settings, settings.groupId(), engine.retrier());
            Window window = new Window();
            RestoreGuard restores = new RestoreGuard(
                    consumer,
                    settings.groupId(),
                    engine.graph().progressNotes(),
                    engine.schema(),
                    losses::graphWasRestored);
            SourceChecks checks = new SourceChecks(consumer, restores, topicIds, losses);
            Indexer indexer = new Indexer(consumer, window, engine, deadLetters, telemetry, restores, losses);
            consumers.add(consumer);
            indexers.add(indexer);
            consumerThreads.add(crew.spawn("cdc-consume-" + i, consumer));
            indexerThreads.add(crew.spawn("cdc-index-" + i, indexer));
            crew.spawn("cdc-intake-" + i, new Intake(consumer, reader, engine, window, pulse, heartbeat, checks));
        }
        IntPredicate ownsShare = number -> consumers.stream().anyMatch(consumer -> consumer.ownsShare(number));
        crew.spawn("cdc-housekeeper", new Housekeeper(engine, deadLetters, telemetry, () -> ownsShare.test(0)));
        crew.spawn("cdc-index-watch", new IndexWatch(engine));
        crew.spawn("cdc-search-watch", new SearchWatch(engine));
        repairThreads.add(crew.spawn(
                "cdc-dead-letters",
                new DeadLetterResolver(
                        engine,
                        deadLetters,
                        new DeadLetterReplay(engine, decoder, deadLetters),
                        () -> ownsShare.test(0))));
        if (settings.number(Setting.HEARTBEAT_MS) > 0) {
            crew.spawn("cdc-heartbeat", heartbeat);
        }
        if (settings.number(Setting.SWEEP_RATE) > 0) {
            Sweeper sweeper = new Sweeper(engine, deadLetters, telemetry, settings, ownsShare);
            repairThreads.add(crew.spawn("cdc-sweeper", sweeper::sweepUntilStopped));
            // A thread of its own, since one part of a sweep can take hours.
            repairThreads.add(crew.spawn("cdc-repairer", sweeper::repairLossesUntilStopped));
        }
    }

    /** Finishes the work in hand if that takes a few seconds, and abandons it otherwise. Done work is committed. */
    private void shutDown() {
        consumers.forEach(ConsumeLoop::stopReading);
        indexers.forEach(Indexer::finish);
        Crew.join(indexerThreads, TIME_TO_FINISH);
        engine.retrier().stop();
        consumers.forEach(ConsumeLoop::stop);
        Crew.join(Lists.newArrayList(Iterables.concat(consumerThreads, repairThreads)), TIME_TO_LEAVE);
        engine.close();
        deadLetters.close();
        topicIds.close();
        telemetry.close();
    }

    public Crew crew() {
        return crew;
    }

    /** Why it is not ready. */
    public Optional<String> problem() {
        return crew.ended().isDone() ? Optional.of("The worker has stopped") : telemetry.problem();
    }
}
