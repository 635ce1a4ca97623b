package org.janusgraph.cdc.internal.runtime;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Time, waiting, threads and randomness. The worker gets them only from here, so that a simulation can stand in. */
public interface Environment {
    /** For measuring time within this process. */
    long nanoTime();

    Instant now();

    Random random();

    /** Returns when the work is done in any way, or the time is up. */
    void await(CompletableFuture<?> work, Duration timeout);

    /** Takes the task's first step after the delay, and then one after another. */
    RunningTask start(String name, Duration delay, Task task);

    ThreadPool newPool(String name, int threads);

    /** Hands each piece of work to {@code executor} after the delay. */
    Executor delayed(Duration delay, Executor executor);

    default Ticker ticker() {
        return new Ticker() {
            @Override
            public long read() {
                return nanoTime();
            }
        };
    }

    /** It is started. */
    default Stopwatch stopwatch() {
        return Stopwatch.createStarted(ticker());
    }

    /** Closing it takes no more work, and waits for none. */
    interface ThreadPool extends Executor, AutoCloseable {
        @Override
        void close();
    }
}
