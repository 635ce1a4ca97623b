package org.janusgraph.cdc.internal.runtime;

import java.time.Duration;

/** Lets something happen at most once in an interval. */
public final class Throttle {
    private final Environment environment;
    private final long intervalNanos;
    private long nextNanos;

    public Throttle(Environment environment, Duration interval) {
        this.environment = environment;
        this.intervalNanos = interval.toNanos();
        this.nextNanos = environment.nanoTime();
    }

    public synchronized boolean tryAcquire() {
        long now = environment.nanoTime();
        boolean due = now - nextNanos >= 0;
        if (due) {
            nextNanos = now + intervalNanos;
        }
        return due;
    }
}
