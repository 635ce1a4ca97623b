package org.janusgraph.cdc.internal.storage.cql;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DriverException;
import java.util.Collection;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.runtime.Completions;
import org.janusgraph.cdc.internal.storage.HeartbeatWriter;
import org.janusgraph.cdc.patch.core.Signal;
import org.janusgraph.cdc.patch.cql.StatementRenewal;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.cql.CQLKeyColumnValueStore;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.time.TimestampProvider;
import org.jspecify.annotations.Nullable;

/**
 * Writes heartbeats to the edgestore. Each is only a tombstone, on top of an earlier one. It uses the prepared statement
 * that a commit uses, so it comes back only if a commit would.
 */
public final class CqlHeartbeatWriter implements HeartbeatWriter {
    private static final StaticBuffer COLUMN = StaticArrayBuffer.of(Signal.HEARTBEAT.column(""));

    private final CQLStoreManager store;
    private final TimestampProvider clock;
    private final StatementRenewal renewal;
    private @Nullable CQLKeyColumnValueStore edgestore;

    CqlHeartbeatWriter(CQLStoreManager store, TimestampProvider clock) {
        this.store = store;
        this.clock = clock;
        this.renewal = new StatementRenewal(store.getSession(), CqlIdentifier.fromCql(store.getKeyspaceName()));
    }

    /** For the statements of other instances, which can differ from this one's. */
    public StatementRenewal renewal() {
        return renewal;
    }

    @Override
    public void keepWritesCaptured() {
        renewal.renewIfDue();
    }

    @Override
    public long send(Collection<byte[]> rows) {
        long now = clock.getTime(clock.getTime());
        try {
            if (edgestore == null) {
                edgestore = (CQLKeyColumnValueStore) store.openDatabase(Backend.EDGESTORE_NAME);
            }
            CQLKeyColumnValueStore table = edgestore;
            rows.stream()
                    .map(row -> table.deleteColumn(
                                    StaticArrayBuffer.of(row), COLUMN, store.isAssignTimestamp() ? now : null)
                            .setQueryTimestamp(now)
                            .setConsistencyLevel(ConsistencyLevel.LOCAL_ONE)
                            .setIdempotent(true))
                    .map(write -> store.getSession().executeAsync(write).toCompletableFuture())
                    .collect(Collectors.toList())
                    .forEach(Completions::join);
        } catch (DriverException | BackendException e) {
            throw new OutageException(CqlTable.SERVER, e);
        }
        return now;
    }
}
