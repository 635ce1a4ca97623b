package org.janusgraph.cdc.internal.scan;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;

/** Counts the elements of a scan, and holds it to its rate. */
final class ScanRate {
    private final LongAdder elements = new LongAdder();
    private long freeAtNanos;
    private final Environment environment;
    private final Retrier retrier;
    private final double perSecond;

    ScanRate(Environment environment, Retrier retrier, double perSecond) {
        this.environment = environment;
        this.retrier = retrier;
        this.perSecond = perSecond;
        this.freeAtNanos = environment.nanoTime();
    }

    /** It waits off the elements before these, so that the first ones go at once. */
    void admit(int count) {
        long waitNanos;
        synchronized (this) {
            long now = environment.nanoTime();
            waitNanos = Math.max(0, freeAtNanos - now);
            freeAtNanos = now + waitNanos + (long) (count * 1e9 / perSecond);
        }
        if (waitNanos > 0) {
            retrier.sleep(Duration.ofNanos(waitNanos));
        }
        retrier.checkRunning();
        elements.add(count);
    }

    long elements() {
        return elements.sum();
    }
}
