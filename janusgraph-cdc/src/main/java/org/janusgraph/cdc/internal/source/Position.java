package org.janusgraph.cdc.internal.source;

/** Where the next event of a partition is. */
public final class Position {
    public static final int NO_EPOCH = -1;

    public final long offset;
    /** By this the source can tell that its log was cut short before the offset, and has grown again. */
    public final int epoch;

    public Position(long offset, int epoch) {
        this.offset = offset;
        this.epoch = epoch;
    }
}
