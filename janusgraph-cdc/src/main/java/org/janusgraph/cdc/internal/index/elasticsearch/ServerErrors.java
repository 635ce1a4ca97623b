package org.janusgraph.cdc.internal.index.elasticsearch;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.janusgraph.cdc.internal.index.DocumentWrite;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/**
 * Judges documents for which the server answers 500. One of them is to blame if it keeps failing while others go
 * through. If no others come, as when they wait behind it, time has to tell.
 */
final class ServerErrors {
    private static final int TRIES = 3;
    private static final Duration PATIENCE_PER_DOCUMENT = Duration.ofSeconds(10);
    private static final Duration MAX_PATIENCE = Duration.ofMinutes(5);

    /** By index id, when a document was last stored. */
    private final Map<Long, Long> storedAtNanos = new ConcurrentHashMap<>();

    void stored(ManagedIndex index) {
        storedAtNanos.put(index.id(), System.nanoTime());
    }

    /** @param failing how many documents of its request failed so */
    boolean isToBlame(DocumentWrite write, long sentAtNanos, int failing) {
        if (write.serverError(sentAtNanos) < TRIES) {
            return false;
        }
        long since = write.firstServerErrorNanos();
        return storedAtNanos.getOrDefault(write.index().id(), since) > since
                || System.nanoTime() - since
                        >= Comparators.min(MAX_PATIENCE, PATIENCE_PER_DOCUMENT.multipliedBy(failing))
                                .toNanos();
    }
}
