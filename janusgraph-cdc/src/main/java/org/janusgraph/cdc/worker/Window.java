package org.janusgraph.cdc.worker;

import com.google.common.util.concurrent.Monitor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Where changes coalesce while the engine is busy or a backlog is coming in. When idle, it adds no delay. */
final class Window {
    private static final int MAX_WEIGHT = 40_000;
    private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Monitor monitor = new Monitor();
    private final Monitor.Guard hasRoom = monitor.newGuard(() -> !isFull());
    private final Monitor.Guard isRipe = monitor.newGuard(this::isRipe);
    private @Nullable Batch open;
    private boolean backlog;

    /** Returns false if the window stayed full. */
    boolean offer(Batch batch, boolean moreToCome, Duration timeout) {
        if (!monitor.enterWhenUninterruptibly(hasRoom, timeout)) {
            return false;
        }
        try {
            if (open == null) {
                open = batch;
            } else {
                open.absorb(batch);
            }
            backlog = moreToCome;
            return true;
        } finally {
            monitor.leave();
        }
    }

    @Nullable
    Batch take(Duration timeout) {
        monitor.enter();
        try {
            // Time passing signals nobody, so look once more after the wait.
            if (!monitor.waitForUninterruptibly(isRipe, timeout) && !isRipe()) {
                return null;
            }
            Batch taken = open;
            open = null;
            return taken;
        } finally {
            monitor.leave();
        }
    }

    private boolean isFull() {
        return open != null && open.weight() >= MAX_WEIGHT;
    }

    private boolean isRipe() {
        return open != null && (!backlog || isFull() || System.nanoTime() - open.startNanos >= MAX_NANOS);
    }
}
