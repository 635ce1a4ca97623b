package org.janusgraph.cdc.decode;

import org.jspecify.annotations.Nullable;

/**
 * One change to the edgestore table. Most events are judged by row and column alone, so an implementation may put off
 * reading the rest, and throw {@link UnreadableException} then.
 */
public interface CellEvent {
    /** The {@code key} column. */
    byte[] row();

    /** The {@code column1} column, or null if a whole row or a range of it was deleted. */
    byte @Nullable [] column();

    /** The {@code value} column as written, or null if the cell was deleted. */
    byte @Nullable [] value();

    /** Null if the record does not say. */
    @Nullable
    String keyspace();

    /** Null if the record does not say. */
    @Nullable
    String table();
}
