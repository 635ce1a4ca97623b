package org.janusgraph.cdc.internal.worker;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.ChangeClassifier;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.source.Checkpoint;
import org.janusgraph.cdc.internal.source.Partition;

/** The work that some deliveries call for, coalesced, and the offsets that it stands for. */
final class PendingWork {
    /** Delayed visits are rounded up to this, so that they coalesce too. */
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final int MAX_SAMPLES = 10_000;

    final ChangeSet changes = new ChangeSet();
    final DelayedChanges delayed = new DelayedChanges();
    final List<DeadLetter> unreadable = new ArrayList<>();
    final List<String> losses = new ArrayList<>();
    final Checkpoint checkpoint = new Checkpoint();
    final long startNanos;
    final Map<Partition, Instant> newestWrites = new HashMap<>();
    /** When some of the changes were committed. None is a delayed one, which outlives this work. */
    final List<Instant> sampledWrites = new ArrayList<>();

    long events;
    /** Changes that need no delay, before coalescing. */
    long immediate;

    PendingWork(long startNanos) {
        this.startNanos = startNanos;
    }

    void sample(Instant written) {
        if (sampledWrites.size() < MAX_SAMPLES) {
            sampledWrites.add(written);
        }
    }

    /** @param knownSinceNanos when the events were written, or later */
    ChangeClassifier.Sink sink(long knownSinceNanos, Instant firstWrite) {
        return new ChangeClassifier.Sink() {
            @Override
            public void changed(Change change, int delaySeconds) {
                long due = knownSinceNanos + TimeUnit.SECONDS.toNanos(delaySeconds);
                change.visibleFrom(due);
                change.committedAt(firstWrite);
                if (delaySeconds == 0 || due <= startNanos) {
                    immediate++;
                    changes.add(change);
                } else {
                    delayed.at((Math.floorDiv(due, TICK_NANOS) + 1) * TICK_NANOS)
                            .add(change);
                }
            }

            @Override
            public void lost(String reason) {
                losses.add(reason);
            }
        };
    }

    void absorb(PendingWork later) {
        changes.addAll(later.changes);
        delayed.addAll(later.delayed);
        unreadable.addAll(later.unreadable);
        losses.addAll(later.losses);
        checkpoint.extendTo(later.checkpoint);

        events += later.events;
        newestWrites.putAll(later.newestWrites);
        later.sampledWrites.forEach(this::sample);
    }

    /** A measure of the memory that it holds, in changes. A dead letter carries a copy of its record. */
    int weight() {
        return changes.size() + delayed.size() + 1_000 * unreadable.size() + losses.size();
    }
}
