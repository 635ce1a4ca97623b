package org.janusgraph.cdc;

import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.internal.source.debezium.DebeziumEvent;
import org.jspecify.annotations.Nullable;

/** Decodes the JSON of Debezium's Cassandra connector and of ScyllaDB's, with or without embedded schemas. */
public final class DebeziumCassandraJsonDecoder implements CdcEventDecoder {
    @Override
    public @Nullable CellEvent decode(byte @Nullable [] key, byte @Nullable [] value) {
        return DebeziumEvent.decode(key, value);
    }
}
