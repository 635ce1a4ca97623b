package org.janusgraph.cdc;

import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.jspecify.annotations.Nullable;

/**
 * The SPI for a change feed in another format. Name an implementation in {@code cdc.decoder}, or pass one to
 * {@link CdcWorkerConfiguration#withDecoder}. Several threads share it.
 */
public interface CdcEventDecoder {
    /**
     * Reads one Kafka record. Returns null for one that reports no change.
     *
     * @throws UnreadableException if the record is not in this decoder's format; it becomes a dead letter
     */
    @Nullable
    CellEvent decode(byte @Nullable [] key, byte @Nullable [] value);
}
