package org.janusgraph.cdc.internal.runtime;

import com.google.common.primitives.Longs;

/**
 * How many items to take next, so that they come to about a given size. It starts low and follows the size of the
 * last ones, so that large items cannot exhaust the heap at every start. Threads may share it.
 */
public final class AdaptiveBatchSize {
    /** A few small items say little about the next thousand. */
    private static final int MAX_GROWTH = 8;

    private final long bytes;
    private final int max;
    private volatile int size;

    public AdaptiveBatchSize(long bytes, int first, int max) {
        this.bytes = bytes;
        this.size = first;
        this.max = max;
    }

    public int size() {
        return size;
    }

    public void follow(int items, long theirBytes) {
        if (items > 0) {
            int limit = Math.min(max, Math.max(size, MAX_GROWTH * items));
            size = (int) Longs.constrainToRange(bytes * items / (theirBytes + 1), 1, limit);
        }
    }
}
