package org.janusgraph.cdc.internal.worker;

import java.util.concurrent.TimeUnit;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.RunningTask;
import org.jspecify.annotations.Nullable;

/** Where changes coalesce while the engine is busy or a backlog is coming in. When idle, it adds no delay. */
public final class WorkBuffer {
    private static final int MAX_WEIGHT = 40_000;
    private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Environment environment;
    private Runnable onWork = () -> {};
    private Runnable onRoom = () -> {};
    private @Nullable PendingWork open;
    private boolean backlog;

    public WorkBuffer(Environment environment) {
        this.environment = environment;
    }

    synchronized void wakeUp(RunningTask filler, RunningTask taker) {
        onRoom = filler::wake;
        onWork = taker::wake;
    }

    /** Returns false if it is full. */
    synchronized boolean offer(PendingWork work, boolean moreToCome) {
        if (isFull()) {
            return false;
        }
        if (open == null) {
            open = work;
        } else {
            open.absorb(work);
        }
        backlog = moreToCome;
        onWork.run();
        return true;
    }

    /** Null if there is none, or if more is coming and there is time and room for it. */
    synchronized @Nullable PendingWork take() {
        PendingWork taken = open;
        if (taken == null || (backlog && !isFull() && environment.nanoTime() - taken.startNanos < MAX_NANOS)) {
            return null;
        }
        open = null;
        onRoom.run();
        return taken;
    }

    private boolean isFull() {
        return open != null && open.weight() >= MAX_WEIGHT;
    }
}
