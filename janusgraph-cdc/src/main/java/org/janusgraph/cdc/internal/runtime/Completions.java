package org.janusgraph.cdc.internal.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Waits for work on other threads, and throws its failure as it was thrown there. */
public final class Completions {
    private Completions() {}

    public static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
    }

    /** Returns whether it finished in time. */
    public static boolean await(CompletableFuture<?> work, Duration timeout) {
        return join(work.thenApply(result -> true).completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS));
    }
}
