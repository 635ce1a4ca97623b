package org.janusgraph.cdc.worker;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.config.CdcConfigurationException;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.consume.ConsumeLoop;
import org.janusgraph.cdc.consume.TopicGuard;
import org.janusgraph.cdc.deadletter.DeadLetterTopic;
import org.janusgraph.cdc.decode.RecordDecoder;
import org.janusgraph.cdc.graph.GraphConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the threads, and stops them all when asked to or when one of them dies. */
public final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(4);
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(3);

    private final Engine engine;
    private final DeadLetterTopic deadLetters;
    private final List<ConsumeLoop> consumers = new ArrayList<>();
    private final List<Indexer> indexers = new ArrayList<>();
    private final List<Thread> consumerThreads = new ArrayList<>();
    private final List<Thread> indexerThreads = new ArrayList<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean stopping;

    private Worker(Engine engine, DeadLetterTopic deadLetters) {
        this.engine = engine;
        this.deadLetters = deadLetters;
    }

    /** @throws CdcConfigurationException before anything is consumed, if there is nothing that it could do */
    public static Worker start(GraphConnection graph, WorkerSettings settings, RecordDecoder decoder) {
        Set<String> backingIndexes = graph.storedSettings().managedBackingIndexes();
        if (backingIndexes.isEmpty()) {
            throw new CdcConfigurationException("No index of the graph in keyspace " + graph.keyspace()
                    + " has CDC enabled. Set index.[X].cdc.enabled=true in the graph's properties.");
        }
        TopicGuard guard = new TopicGuard(graph.keyspace());
        settings.topics().forEach(guard::checkName);
        Worker worker = new Worker(new Engine(graph, settings.newRetrier()), new DeadLetterTopic(settings));
        try {
            worker.startThreads(settings, decoder, guard);
        } catch (RuntimeException e) {
            worker.stop();
            throw e;
        }
        LOG.info("Maintaining index {} of keyspace {} from {}", backingIndexes, graph.keyspace(), settings.topics());
        return worker;
    }

    private synchronized void startThreads(WorkerSettings settings, RecordDecoder decoder, TopicGuard guard) {
        Progress progress = new Progress();
        for (int i = 0; i < settings.number(Setting.WORKER_THREADS); i++) {
            ConsumeLoop consumer = new ConsumeLoop(settings, engine.retrier());
            Window window = new Window();
            Indexer indexer = new Indexer(consumer, window, engine, deadLetters, progress);
            consumers.add(consumer);
            indexers.add(indexer);
            consumerThreads.add(spawn("cdc-consume-" + i, consumer));
            indexerThreads.add(spawn("cdc-index-" + i, indexer));
            spawn("cdc-intake-" + i, new Intake(consumer, decoder, guard, engine, window));
        }
        IntPredicate ownsShare = number -> consumers.stream().anyMatch(consumer -> consumer.ownsShare(number));
        spawn("cdc-housekeeper", new Housekeeper(engine, deadLetters, progress, () -> ownsShare.test(0)));
        if (settings.number(Setting.SWEEP_RATE) > 0) {
            Sweeper sweeper = new Sweeper(engine, deadLetters, settings, ownsShare);
            spawn("cdc-sweeper", sweeper::sweepUntilStopped);
            // A thread of its own, since one part of a sweep can take hours.
            spawn("cdc-repairer", sweeper::repairLossesUntilStopped);
        }
    }

    private Thread spawn(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        // One that is abandoned in the middle of a call to a dead server must not keep the JVM alive.
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, cause) -> {
            if (!stopping && failure.compareAndSet(null, cause)) {
                stop();
            }
        });
        thread.start();
        return thread;
    }

    /** Finishes the work in hand if that takes a few seconds, and abandons it otherwise. Done work is committed. */
    public synchronized void stop() {
        if (stopping) {
            return;
        }
        stopping = true;
        try {
            consumers.forEach(ConsumeLoop::stopReading);
            indexers.forEach(Indexer::finish);
            join(indexerThreads, TIME_TO_FINISH);
            engine.retrier().stop();
            consumers.forEach(ConsumeLoop::stop);
            join(consumerThreads, TIME_TO_LEAVE);
            engine.close();
            deadLetters.close();
        } finally {
            Throwable cause = failure.get();
            if (cause == null) {
                ended.complete(null);
            } else {
                ended.completeExceptionally(cause);
            }
        }
    }

    private static void join(List<Thread> threads, Duration time) {
        Stopwatch waited = Stopwatch.createStarted();
        for (Thread thread : threads) {
            if (thread != Thread.currentThread()) {
                Uninterruptibles.joinUninterruptibly(thread, time.minus(waited.elapsed()));
            }
        }
    }

    /** Completes when the worker has stopped, exceptionally if a failure stopped it. */
    public CompletableFuture<Void> ended() {
        return ended.copy();
    }
}
