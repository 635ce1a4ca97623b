package org.janusgraph.cdc.internal.storage.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.config.ConfiguredClass;
import org.janusgraph.cdc.internal.storage.CellTable;
import org.janusgraph.cdc.internal.storage.Storage;
import org.janusgraph.cdc.patch.core.CapturingStore;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.StandardStoreManager;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** A keyspace, read through the driver with many rows to a query. */
public final class CqlStorage implements Storage {
    private final CQLStoreManager store;
    private final CqlIdentifier keyspace;

    private CqlStorage(CQLStoreManager store, CqlIdentifier keyspace) {
        this.store = store;
        this.keyspace = keyspace;
    }

    /** Empty for another back end. */
    public static Optional<CqlStorage> of(KeyColumnValueStoreManager manager) {
        return Optional.of(manager)
                .filter(CQLStoreManager.class::isInstance)
                .map(CQLStoreManager.class::cast)
                .map(store -> new CqlStorage(store, CqlIdentifier.fromCql(store.getKeyspaceName())));
    }

    /** Whether a graph with these settings would be on this back end. */
    public static boolean isBackEndOf(Configuration settings) {
        return ConfiguredClass.of(
                        settings.get(GraphDatabaseConfiguration.STORAGE_BACKEND),
                        StandardStoreManager.getAllManagerClasses())
                .filter(CQLStoreManager.class::isAssignableFrom)
                .isPresent();
    }

    /** As Cassandra spells it, and so Debezium. */
    @Override
    public String graphName() {
        return keyspace.asInternal();
    }

    @Override
    public String serverName() {
        return CqlTable.SERVER;
    }

    @Override
    public CellTable table(String name) {
        return new CqlTable(store, keyspace, name);
    }

    @Override
    public KeyColumnValueStoreManager manager() {
        return store;
    }

    @Override
    public Configuration consistentTransaction() {
        return Quorum.isLocal(store.getStorageConfig())
                ? store.getFeatures().getLocalKeyConsistentTxConfig()
                : store.getFeatures().getKeyConsistentTxConfig();
    }

    @Override
    public List<Storage> otherGraphs() {
        try {
            return session()
                    .execute(
                            "SELECT keyspace_name FROM system_schema.tables WHERE table_name = ? ALLOW FILTERING",
                            Backend.EDGESTORE_NAME)
                    .all()
                    .stream()
                    .map(row -> CqlIdentifier.fromInternal(requireNonNull(row.getString(0))))
                    .filter(other -> !other.equals(keyspace))
                    .map(other -> new CqlStorage(store, other))
                    .collect(Collectors.toList());
        } catch (DriverException e) {
            throw new OutageException(CqlTable.SERVER, e);
        }
    }

    /** Whether the edgestore table has CDC on. */
    public boolean isCaptured() {
        return ((CapturingStore) store).capturesEdgestore(store.getStorageConfig());
    }

    public CqlSession session() {
        return store.getSession();
    }

    public CqlHeartbeatWriter heartbeatWriter() {
        return new CqlHeartbeatWriter(
                store, store.getStorageConfig().get(GraphDatabaseConfiguration.TIMESTAMP_PROVIDER));
    }
}
