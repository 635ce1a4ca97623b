package org.janusgraph.cdc.internal.runtime;

import java.util.concurrent.CompletableFuture;

/** A {@link Task} that has been started. */
public interface RunningTask {
    /** Cuts its present or next pause short. */
    void wake();

    /** It takes no further step. */
    void cancel();

    /** Completes exceptionally if a step threw. */
    CompletableFuture<Void> ended();
}
