package org.janusgraph.cdc.failure;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Threads that stop together: when asked to, or when one of them dies. */
public final class Crew {
    private final Runnable shutDown;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean stopping;

    /** @param shutDown runs once, on any thread, and never while {@link #start} does */
    public Crew(Runnable shutDown) {
        this.shutDown = shutDown;
    }

    /** Stops what was started if the rest cannot be. */
    public synchronized void start(Runnable spawning) {
        try {
            spawning.run();
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    public Thread spawn(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        // One that is abandoned in the middle of a call to a dead server must not keep the JVM alive.
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, cause) -> {
            if (!stopping && failure.compareAndSet(null, cause)) {
                stop();
            }
        });
        thread.start();
        return thread;
    }

    public synchronized void stop() {
        if (stopping) {
            return;
        }
        stopping = true;
        try {
            shutDown.run();
        } finally {
            Throwable cause = failure.get();
            if (cause == null) {
                ended.complete(null);
            } else {
                ended.completeExceptionally(cause);
            }
        }
    }

    public static void join(List<Thread> threads, Duration time) {
        Stopwatch waited = Stopwatch.createStarted();
        for (Thread thread : threads) {
            if (thread != Thread.currentThread()) {
                Uninterruptibles.joinUninterruptibly(thread, time.minus(waited.elapsed()));
            }
        }
    }

    /** An embedder may never look at {@link #ended}. */
    public void logFailure(Logger log, String message) {
        CompletableFuture<Void> unused = ended.exceptionally(cause -> {
            log.error(message, cause);
            return null;
        });
    }

    /** Completes when all has stopped, exceptionally if a failure stopped it. */
    public CompletableFuture<Void> ended() {
        return ended.copy();
    }
}
