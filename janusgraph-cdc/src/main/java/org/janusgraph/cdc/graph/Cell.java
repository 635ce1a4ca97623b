package org.janusgraph.cdc.graph;

import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;

/** One column of one row, as stored. */
public final class Cell {
    private final StaticBuffer row;
    private final Entry entry;
    private final int ttlSeconds;

    Cell(StaticBuffer row, Entry entry, int ttlSeconds) {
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
}
