package org.janusgraph.cdc.internal.graph;

import java.util.List;
import org.janusgraph.cdc.internal.storage.CellTable;
import org.janusgraph.cdc.internal.storage.Storage;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.keycolumnvalue.StoreFeatures;
import org.janusgraph.diskstorage.util.time.TimestampProvider;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.database.serialize.Serializer;

/** A graph's cells, with the settings that it takes to read them. */
public final class StoredGraph {
    private final CellTable edgestore;
    private final Storage storage;
    private final Configuration settings;
    private final Serializer serializer;
    private final GraphIds ids;

    public StoredGraph(Storage storage, Configuration settings, Serializer serializer, GraphIds ids) {
        this.storage = storage;
        this.settings = settings;
        this.serializer = serializer;
        this.ids = ids;
        this.edgestore = storage.table(Backend.EDGESTORE_NAME);
    }

    /** On Cassandra, its keyspace. */
    public String name() {
        return storage.graphName();
    }

    public Configuration settings() {
        return settings;
    }

    public Serializer serializer() {
        return serializer;
    }

    public GraphIds ids() {
        return ids;
    }

    /** What the cells' write timestamps count. */
    public TimestampProvider clock() {
        return settings.get(GraphDatabaseConfiguration.TIMESTAMP_PROVIDER);
    }

    /** Whether a vertex id can come back under another label. */
    public boolean reusesVertexIds() {
        return settings.get(GraphDatabaseConfiguration.ALLOW_SETTING_VERTEX_ID);
    }

    public CellTable edgestore() {
        return edgestore;
    }

    public CellTable table(String name) {
        return storage.table(name);
    }

    public boolean hashesIndexKeys() {
        StoreFeatures features = storage.manager().getFeatures();
        return features.isDistributed() && features.isKeyOrdered();
    }

    List<Storage> otherGraphs() {
        return storage.otherGraphs();
    }
}
