package org.janusgraph.cdc.internal.source.debezium;

import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.diskstorage.Backend;
import org.jspecify.annotations.Nullable;

/** A JSON record from Debezium's Cassandra connector or ScyllaDB's. Its long value is parsed only on demand. */
public final class DebeziumEvent implements CellEvent {
    private final byte[] row;
    private final byte @Nullable [] column;
    private final byte @Nullable [] recordValue;
    private @Nullable DebeziumJson envelope;

    private DebeziumEvent(
            byte[] row, byte @Nullable [] column, byte @Nullable [] recordValue, @Nullable DebeziumJson envelope) {
        this.row = row;
        this.column = column;
        this.recordValue = recordValue;
        this.envelope = envelope;
    }

    /** Returns null for a record with no content. */
    public static @Nullable CellEvent decode(byte @Nullable [] key, byte @Nullable [] value) {
        DebeziumJson primaryKey = key == null ? null : tryKey(key);
        if (primaryKey != null && primaryKey.row != null && primaryKey.hasColumnField) {
            return new DebeziumEvent(primaryKey.row, primaryKey.column, value, null);
        }
        if (value == null) {
            return null;
        }
        DebeziumJson envelope = DebeziumJson.ofValue(value);
        if (envelope.row != null) {
            return new DebeziumEvent(envelope.row, envelope.column, value, envelope);
        }
        if (envelope.table != null && !envelope.table.equals(Backend.EDGESTORE_NAME)) {
            // Readable, but not ours: the caller will want to know whose it is.
            return new DebeziumEvent(new byte[0], null, value, envelope);
        }
        throw new UnreadableException("not a change to an edgestore: the record has no 'key' column");
    }

    /** The value repeats the key, so a key in another format is no loss. */
    private static @Nullable DebeziumJson tryKey(byte[] key) {
        try {
            return DebeziumJson.ofKey(key);
        } catch (UnreadableException e) {
            return null;
        }
    }

    @Override
    public byte[] row() {
        return row;
    }

    @Override
    public byte @Nullable [] column() {
        return column;
    }

    @Override
    public byte @Nullable [] value() {
        return envelope().deleted ? null : envelope().value;
    }

    @Override
    public long writeTime() {
        return envelope().writeTime;
    }

    @Override
    public long expiresAtMicros() {
        return envelope().deleted ? 0 : envelope().deletionTime;
    }

    @Override
    public @Nullable String keyspace() {
        return envelope().keyspace;
    }

    @Override
    public @Nullable String table() {
        return envelope().table;
    }

    private DebeziumJson envelope() {
        if (envelope == null) {
            // A record with no value follows a delete, and in a compacted topic is all that remains of it.
            envelope = recordValue == null ? new DebeziumJson() : DebeziumJson.ofValue(recordValue);
        }
        return envelope;
    }
}
