package org.janusgraph.cdc.worker;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.RateLimiter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.change.ChangeSet;
import org.janusgraph.cdc.consume.Checkpoint;
import org.janusgraph.cdc.consume.ConsumeLoop;
import org.janusgraph.cdc.deadletter.DeadLetter;
import org.janusgraph.cdc.deadletter.DeadLetterTopic;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies one consumer's batches in order, and lets their offsets be committed once nothing of them is left to do. */
final class Indexer implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Indexer.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final int MAX_DELAYED = 200_000;

    private final ConsumeLoop source;
    private final Window window;
    private final Engine engine;
    private final DeadLetterTopic deadLetters;
    private final Telemetry telemetry;
    private final DelayedChanges delayed = new DelayedChanges();

    /** Checkpoints in delivery order, each with the time of its last delayed visit. */
    private final Queue<Map.Entry<Checkpoint, Long>> unfinished = new ArrayDeque<>();

    private final Map<Long, String> missingIndexes = new HashMap<>();
    private final RateLimiter missingChecks = RateLimiter.create(1);
    private final RateLimiter missingWarnings = RateLimiter.create(1.0 / 60);

    private volatile boolean finishing;

    Indexer(ConsumeLoop source, Window window, Engine engine, DeadLetterTopic deadLetters, Telemetry telemetry) {
        this.source = source;
        this.window = window;
        this.engine = engine;
        this.deadLetters = deadLetters;
        this.telemetry = telemetry;
    }

    /** Makes {@link #run} return when it runs out of work. */
    void finish() {
        finishing = true;
    }

    @Override
    public void run() {
        Batch batch;
        do {
            if (delayed.size() < MAX_DELAYED) {
                engine.retrier().checkRunning();
                batch = window.take(TICK);
            } else {
                engine.retrier().sleep(TICK);
                batch = null;
            }
            long now = System.nanoTime();
            ChangeSet changes = batch == null ? new ChangeSet() : admit(batch, now);
            delayed.moveDue(now, changes);
            if (changes.size() > 0) {
                apply(changes);
            }
            if (batch != null) {
                telemetry.finished(batch);
            }
            while (!unfinished.isEmpty() && unfinished.element().getValue() <= now) {
                unfinished.remove().getKey().reach();
            }
            if (!missingIndexes.isEmpty() && missingChecks.tryAcquire()) {
                checkMissingIndexes();
            }
        } while (!finishing || batch != null || !unfinished.isEmpty());
    }

    private ChangeSet admit(Batch batch, long now) {

        engine.retrier().run(() -> deadLetters.publish(batch.unreadable));
        if (!batch.losses.isEmpty()) {
            engine.schema()
                    .latest()
                    .backingIndexes()
                    .forEach(backingIndex -> requestRepair(backingIndex, batch.losses.get(0)));
        }
        delayed.addAll(batch.delayed);
        unfinished.add(Map.entry(batch.checkpoint, batch.delayed.lastDue(now)));
        return batch.changes;
    }

    private void requestRepair(String backingIndex, String reason) {
        engine.retrier().run(() -> engine.graph().storedSettings().requestRepair(backingIndex, reason));
        Housekeeper.warnRepairNeeded(backingIndex, reason);
    }

    private void apply(ChangeSet changes) {
        Outcome outcome = engine.apply(changes);
        List<DeadLetter> letters = Lists.transform(outcome.refusals(), DeadLetter::of);
        engine.retrier().run(() -> deadLetters.publish(letters));
        telemetry.applied(outcome);
        if (!outcome.missingIndexes().isEmpty()) {
            // Kafka keeps the missing index's work for us, while the other indexes go on.
            unfinished.forEach(checkpoint -> checkpoint.getKey().hold());
            outcome.missingIndexes().forEach((index, reason) -> {
                if (missingIndexes.put(index.id(), reason) == null) {
                    requestRepair(index.backingIndex(), reason);
                }
            });
        }
    }

    private void checkMissingIndexes() {
        List<ManagedIndex> indexes = engine.retrier().get(engine.schema()::read).indexes();
        boolean anyResolved = missingIndexes
                .keySet()
                .removeIf(id -> indexes.stream().noneMatch(index -> index.id() == id && engine.isMissing(index)));
        telemetry.missing(this, missingIndexes.values());
        if (anyResolved) {
            LOG.info("A missing index is back, or no longer in use. Reading the held changes again.");
            source.rewind();
        }
        if (!missingIndexes.isEmpty() && missingWarnings.tryAcquire()) {
            LOG.error(
                    "Holding offsets, because {}. Run janusgraph-cdc repair to make it anew, or disable the index.",
                    String.join(" and ", missingIndexes.values()));
        }
    }
}
