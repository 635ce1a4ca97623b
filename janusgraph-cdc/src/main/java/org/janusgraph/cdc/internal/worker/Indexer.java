package org.janusgraph.cdc.internal.worker;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.engine.Engine;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.runtime.Throttle;
import org.janusgraph.cdc.internal.source.Checkpoint;
import org.jspecify.annotations.Nullable;

/** Applies one source's work in order, and lets its offsets be committed once nothing of it is left to do. */
public final class Indexer implements Task {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration STAMP_INTERVAL = Duration.ofMillis(250);
    private static final int MAX_DELAYED = 200_000;

    private final DelayedChanges delayed = new DelayedChanges();
    /** Checkpoints in delivery order, each with the time of its last delayed visit. */
    private final Queue<Map.Entry<Checkpoint, Long>> unfinished = new ArrayDeque<>();

    private final Throttle stamps;
    /** Whether documents were written since the last stamp. */
    private boolean unstamped;

    private volatile boolean finishing;
    private final Environment environment;
    private final Retrier retrier;
    private final WorkBuffer buffer;
    private final Engine engine;
    private final HeldWork heldWork;
    private final RestoreGuard restores;
    private final RepairRequests repairs;
    private final DeadLetters deadLetters;
    private final Telemetry telemetry;

    public Indexer(
            Environment environment,
            Retrier retrier,
            WorkBuffer buffer,
            Engine engine,
            HeldWork heldWork,
            RestoreGuard restores,
            RepairRequests repairs,
            DeadLetters deadLetters,
            Telemetry telemetry) {
        this.environment = environment;
        this.retrier = retrier;
        this.buffer = buffer;
        this.engine = engine;
        this.heldWork = heldWork;
        this.restores = restores;
        this.repairs = repairs;
        this.deadLetters = deadLetters;
        this.telemetry = telemetry;
        this.stamps = new Throttle(environment, STAMP_INTERVAL);
    }

    /** Makes it end when it runs out of work. */
    void finish() {
        finishing = true;
    }

    @Override
    public @Nullable Duration step() {
        PendingWork work = delayed.size() < MAX_DELAYED ? buffer.take() : null;
        long now = environment.nanoTime();
        ChangeSet changes = work == null ? new ChangeSet() : admit(work, now);
        delayed.moveDue(now, changes);
        if (changes.size() > 0) {
            apply(changes);
        }
        if (work != null) {
            telemetry.finished(work);
        }
        reachCheckpoints(now);
        heldWork.rewindIfReleased();
        if (work != null) {
            return Duration.ZERO;
        }
        return finishing && unfinished.isEmpty() ? null : TICK;
    }

    private ChangeSet admit(PendingWork work, long now) {
        retrier.run(() -> deadLetters.publish(work.unreadable));
        if (!work.losses.isEmpty()) {
            retrier.run(() -> repairs.inAllIndexes(work.losses.get(0)));
        }
        delayed.addAll(work.delayed);
        unfinished.add(Map.entry(work.checkpoint, work.delayed.lastDue(now)));
        return work.changes;
    }

    private void apply(ChangeSet changes) {
        ApplyResult result = engine.apply(changes);
        unstamped = true;
        retrier.run(() -> deadLetters.publishRefusals(result));
        telemetry.applied(result);
        if (!result.unusableIndexes().isEmpty()) {
            // The source keeps those indexes' work for us, while the others go on.
            unfinished.forEach(checkpoint -> checkpoint.getKey().hold());
            retrier.run(() -> heldWork.note(result));
        }
    }

    private void reachCheckpoints(long now) {
        if (unstamped && (finishing || stamps.tryAcquire())) {
            retrier.run(restores::checkAndStamp);
            unstamped = false;
        }
        while (!unstamped && !unfinished.isEmpty() && unfinished.element().getValue() <= now) {
            unfinished.remove().getKey().reach();
        }
    }
}
