package org.janusgraph.cdc.decode;

import java.time.Instant;
import java.util.Optional;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.diskstorage.util.time.TimestampProvider;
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

    /** The cell's write timestamp as Cassandra has it, or 0 if the record does not say. */
    default long writeTime() {
        return 0;
    }

    /** When the cell expires, in epoch microseconds, or 0 for never. */
    default long expiresAtMicros() {
        return 0;
    }

    /** {@link #writeTime} on the graph's clock. It never throws, since no index depends on it. */
    default Optional<Instant> writtenAt(TimestampProvider clock) {
        try {
            return writeTime() > 0 ? Optional.of(clock.getTime(writeTime())) : Optional.empty();
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }

    /** Null if the record does not say. */
    @Nullable
    String keyspace();

    /** Null if the record does not say. */
    @Nullable
    String table();
}
