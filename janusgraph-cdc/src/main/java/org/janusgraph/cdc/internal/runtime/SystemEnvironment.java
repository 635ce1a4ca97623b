package org.janusgraph.cdc.internal.runtime;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The real clock and real threads. They are daemons, so one that waits for a dead server does not keep the JVM alive. */
public enum SystemEnvironment implements Environment {
    INSTANCE;

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public Random random() {
        return ThreadLocalRandom.current();
    }

    @Override
    public void await(CompletableFuture<?> work, Duration timeout) {
        try {
            Uninterruptibles.getUninterruptibly(work, timeout);
        } catch (ExecutionException | CancellationException | TimeoutException e) {
            // The caller asks the work which it was.
        }
    }

    @Override
    public RunningTask start(String name, Duration delay, Task task) {
        TaskThread running = new TaskThread();
        daemons(name).newThread(() -> running.run(delay, task)).start();
        return running;
    }

    @Override
    public ThreadPool newPool(String name, int threads) {
        ExecutorService pool = Executors.newFixedThreadPool(threads, daemons(name + "-%d"));
        return new ThreadPool() {
            @Override
            public void execute(Runnable work) {
                pool.execute(work);
            }

            @Override
            public void close() {
                pool.shutdown();
            }
        };
    }

    @Override
    public Executor delayed(Duration delay, Executor executor) {
        return CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, executor);
    }

    private static ThreadFactory daemons(String nameFormat) {
        return new ThreadFactoryBuilder()
                .setNameFormat(nameFormat)
                .setDaemon(true)
                .build();
    }

    private static final class TaskThread implements RunningTask {
        private final Semaphore wakeups = new Semaphore(0);
        private final CompletableFuture<Void> ended = new CompletableFuture<>();
        private volatile boolean cancelled;

        void run(Duration delay, Task task) {
            try {
                Duration pause = delay;
                while (pause != null && !cancelled) {
                    boolean unusedWasWoken = Uninterruptibles.tryAcquireUninterruptibly(wakeups, pause);
                    wakeups.drainPermits();
                    pause = cancelled ? null : task.step();
                }
                ended.complete(null);
            } catch (RuntimeException | Error e) {
                ended.completeExceptionally(e);
            }
        }

        @Override
        public void wake() {
            wakeups.release();
        }

        @Override
        public void cancel() {
            cancelled = true;
            wake();
        }

        @Override
        public CompletableFuture<Void> ended() {
            return ended;
        }
    }
}
