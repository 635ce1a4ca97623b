package org.janusgraph.cdc.decode;

import org.jspecify.annotations.Nullable;

/** Reads one Kafka record. Several threads share one decoder. */
public interface RecordDecoder {
    /**
     * Returns null for a record that reports no change.
     *
     * @throws UnreadableException if the record is not in this decoder's format; it becomes a dead letter
     */
    @Nullable
    CellEvent decode(byte @Nullable [] key, byte @Nullable [] value);
}
