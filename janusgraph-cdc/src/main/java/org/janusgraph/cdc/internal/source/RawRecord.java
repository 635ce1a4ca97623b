package org.janusgraph.cdc.internal.source;

import org.jspecify.annotations.Nullable;

/** An event as its source has it, for a dead letter or a message. */
public final class RawRecord {
    public final Partition partition;
    public final long offset;
    public final byte @Nullable [] key;
    public final byte @Nullable [] value;

    public RawRecord(Partition partition, long offset, byte @Nullable [] key, byte @Nullable [] value) {
        this.partition = partition;
        this.offset = offset;
        this.key = key;
        this.value = value;
    }

    @Override
    public String toString() {
        return partition + "@" + offset;
    }
}
