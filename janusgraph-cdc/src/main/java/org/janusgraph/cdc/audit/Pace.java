package org.janusgraph.cdc.audit;

import com.google.common.util.concurrent.RateLimiter;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import org.janusgraph.cdc.failure.Retrier;

/** Counts the elements of a scan, and holds it to its rate. */
final class Pace {
    private final RateLimiter limiter;
    private final Retrier retrier;
    private final LongAdder elements = new LongAdder();

    Pace(double rate, Retrier retrier) {
        this.limiter = RateLimiter.create(rate);
        this.retrier = retrier;
    }

    void admit(int count) {
        // The limiter's own wait could not be ended by a stop.
        while (!limiter.tryAcquire(count)) {
            retrier.sleep(Duration.ofMillis(20));
        }
        elements.add(count);
    }

    long elements() {
        return elements.sum();
    }
}
