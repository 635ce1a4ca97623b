package org.janusgraph.cdc.graph;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.stream.Collectors;
import org.janusgraph.cdc.common.Signal;
import org.janusgraph.cdc.failure.Completions;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.util.time.TimestampProvider;

/** Writes heartbeats to the edgestore. Each is only a tombstone, on top of an earlier one. */
public final class Heartbeats {
    private final CqlSession session;
    private final String delete;
    private final TimestampProvider clock;

    Heartbeats(CQLStoreManager store, TimestampProvider clock) {
        this.session = store.getSession();
        this.clock = clock;
        this.delete = String.format(
                "DELETE FROM %s.%s USING TIMESTAMP ? WHERE key = ? AND column1 = ?",
                CqlIdentifier.fromCql(store.getKeyspaceName()).asCql(true), Backend.EDGESTORE_NAME);
    }

    /** Returns the write time that their events will carry. */
    public long send(Collection<byte[]> rows) {
        long now = clock.getTime(clock.getTime());
        ByteBuffer column = ByteBuffer.wrap(Signal.HEARTBEAT.column(""));
        try {
            PreparedStatement statement = session.prepare(delete);
            rows.stream()
                    .map(row -> statement
                            .bind(now, ByteBuffer.wrap(row), column)
                            .setConsistencyLevel(ConsistencyLevel.LOCAL_ONE)
                            .setIdempotent(true))
                    .map(write -> session.executeAsync(write).toCompletableFuture())
                    .collect(Collectors.toList())
                    .forEach(Completions::join);
        } catch (DriverException e) {
            throw new OutageException(CellReader.SERVER, e);
        }
        return now;
    }
}
