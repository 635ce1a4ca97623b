package org.janusgraph.cdc.internal.runtime;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Tasks that stop together: when asked to, or when one of them dies. */
public final class TaskSupervisor {
    private final Environment environment;
    private final Runnable shutDown;
    private final List<RunningTask> tasks = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean stopping;

    /** @param shutDown runs once, on any thread, and never while {@link #start} does */
    public TaskSupervisor(Environment environment, Runnable shutDown) {
        this.environment = environment;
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

    public RunningTask spawn(String name, Duration delay, Task task) {
        RunningTask running = environment.start(name, delay, task);
        tasks.add(running);
        CompletableFuture<Void> unused = running.ended().exceptionally(cause -> {
            if (!stopping && failure.compareAndSet(null, cause)) {
                stop();
            }
            return null;
        });
        return running;
    }

    public synchronized void stop() {
        if (stopping) {
            return;
        }
        stopping = true;
        try {
            shutDown.run();
        } finally {
            tasks.forEach(RunningTask::cancel);
            Throwable cause = failure.get();
            if (cause == null) {
                ended.complete(null);
            } else {
                ended.completeExceptionally(cause);
            }
        }
    }

    /** Waits until they have all ended, or for that long. */
    public void join(List<RunningTask> some, Duration time) {
        environment.await(
                CompletableFuture.allOf(some.stream().map(RunningTask::ended).toArray(CompletableFuture<?>[]::new)),
                time);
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
