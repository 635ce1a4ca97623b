package org.janusgraph.cdc.internal.storage.keycolumn;

import java.util.List;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.storage.CellTable;
import org.janusgraph.cdc.internal.storage.Storage;
import org.janusgraph.cdc.internal.storage.Transactions;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** Any back end, through the API that JanusGraph itself reads it by. */
public final class KeyColumnStorage implements Storage {
    private final Environment environment;
    private final KeyColumnValueStoreManager manager;
    private final Configuration settings;

    public KeyColumnStorage(Environment environment, KeyColumnValueStoreManager manager, Configuration settings) {
        this.environment = environment;
        this.manager = manager;
        this.settings = settings;
    }

    @Override
    public String graphName() {
        String name = settings.get(
                settings.has(GraphDatabaseConfiguration.GRAPH_NAME)
                        ? GraphDatabaseConfiguration.GRAPH_NAME
                        : GraphDatabaseConfiguration.STORAGE_BACKEND);
        return name.replaceAll("\\W", "_");
    }

    @Override
    public String serverName() {
        return "The graph's storage";
    }

    @Override
    public CellTable table(String name) {
        return new KeyColumnTable(
                environment,
                new Transactions(this, settings.get(GraphDatabaseConfiguration.TIMESTAMP_PROVIDER)),
                name,
                manager.getFeatures());
    }

    @Override
    public KeyColumnValueStoreManager manager() {
        return manager;
    }

    @Override
    public Configuration consistentTransaction() {
        return manager.getFeatures().getKeyConsistentTxConfig();
    }

    @Override
    public List<Storage> otherGraphs() {
        return List.of();
    }
}
