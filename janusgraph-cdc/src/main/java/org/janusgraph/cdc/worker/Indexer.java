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
import org.janusgraph.cdc.consume.RestoreGuard;
import org.janusgraph.cdc.deadletter.DeadLetter;
import org.janusgraph.cdc.deadletter.DeadLetterTopic;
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
    private final RestoreGuard restores;
    private final Losses losses;
    private final DelayedChanges delayed = new DelayedChanges();

    /** Checkpoints in delivery order, each with the time of its last delayed visit. */
    private final Queue<Map.Entry<Checkpoint, Long>> unfinished = new ArrayDeque<>();

    private final Map<Long, String> missingIndexes = new HashMap<>();
    private final RateLimiter stamps = RateLimiter.create(4);
    private final RateLimiter missingWarnings = RateLimiter.create(1.0 / 60);

    /** Whether documents were written since the last stamp. */
    private boolean unstamped;

    private volatile boolean finishing;

    Indexer(
            ConsumeLoop source,
            Window window,
            Engine engine,
            DeadLetterTopic deadLetters,
            Telemetry telemetry,
            RestoreGuard restores,
            Losses losses) {
        this.restores = restores;
        this.losses = losses;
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
            if (unstamped && (finishing || stamps.tryAcquire())) {
                engine.retrier().run(restores::checkAndStamp);
                unstamped = false;
            }
            while (!unstamped && !unfinished.isEmpty() && unfinished.element().getValue() <= now) {
                unfinished.remove().getKey().reach();
            }
            if (!missingIndexes.isEmpty()) {
                checkMissingIndexes();
            }
        } while (!finishing || batch != null || !unfinished.isEmpty());
    }

    private ChangeSet admit(Batch batch, long now) {

        engine.retrier().run(() -> deadLetters.publish(batch.unreadable));
        if (!batch.losses.isEmpty()) {
            engine.retrier().run(() -> losses.inAllIndexes(batch.losses.get(0)));
        }
        delayed.addAll(batch.delayed);
        unfinished.add(Map.entry(batch.checkpoint, batch.delayed.lastDue(now)));
        return batch.changes;
    }

    private void apply(ChangeSet changes) {
        Outcome outcome = engine.apply(changes);
        unstamped = true;
        List<DeadLetter> letters = Lists.transform(outcome.refusals(), DeadLetter::of);
        engine.retrier().run(() -> deadLetters.publish(letters));
        telemetry.applied(outcome);
        if (!outcome.missingIndexes().isEmpty()) {
            // Kafka keeps that index's work for us, while the other indexes go on.
            unfinished.forEach(checkpoint -> checkpoint.getKey().hold());
            outcome.missingIndexes().forEach((index, reason) -> {
                missingIndexes.put(index.id(), reason);
                if (!outcome.wasHeld(index)) {
                    engine.retrier().run(() -> losses.in(index.backingIndex(), reason));
                    engine.heldIndexes().hold(index.id(), reason);
                }
            });
        }
    }

    private void checkMissingIndexes() {
        boolean anyResolved =
                missingIndexes.keySet().removeIf(id -> !engine.heldIndexes().contains(id));
        telemetry.missing(this, missingIndexes.values());
        if (anyResolved) {
            LOG.info("A held index is back, or no longer in use. Reading the held changes again.");
            source.rewind();
        }
        if (!missingIndexes.isEmpty() && missingWarnings.tryAcquire()) {
            LOG.error(
                    "Holding offsets, because {}. The other indexes go on. If it was dropped, run janusgraph-cdc repair to make it anew, or disable it.",
                    String.join(" and ", missingIndexes.values()));
        }
    }
}
