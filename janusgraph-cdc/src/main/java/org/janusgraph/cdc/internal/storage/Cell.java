package org.janusgraph.cdc.internal.storage;

import java.time.Instant;
import java.util.function.Supplier;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;

/** One column of one row, as stored. */
public final class Cell {
    public static final long NEVER = Long.MAX_VALUE;

    private final StaticBuffer row;
    private final Entry entry;
    private final int ttlSeconds;
    private final long expiresAtMillis;

    /** @param readAt asked only if the cell expires */
    public Cell(StaticBuffer row, Entry entry, int ttlSeconds, Supplier<Instant> readAt) {
        this.expiresAtMillis =
                ttlSeconds == 0 ? NEVER : readAt.get().plusSeconds(ttlSeconds).toEpochMilli();
        this.row = row;
        this.entry = entry;
        this.ttlSeconds = ttlSeconds;
    }

    public StaticBuffer row() {
        return row;
    }

    public Entry entry() {
        return entry;
    }

    /** Seconds left to live, or 0 for ever. */
    public int ttlSeconds() {
        return ttlSeconds;
    }

    /** Or {@link #NEVER}. */
    public long expiresAtMillis() {
        return expiresAtMillis;
    }
}
