package org.janusgraph.cdc.internal.wiring;

import java.util.function.Function;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.graph.ProgressNotes;
import org.janusgraph.cdc.internal.graph.SchemaEditor;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.graph.SystemTable;
import org.janusgraph.cdc.internal.index.IndexBackEnds;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.storage.HeartbeatWriter;
import org.janusgraph.cdc.internal.storage.Storage;
import org.janusgraph.cdc.internal.storage.cql.CqlStorage;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.database.serialize.Serializer;

/** One graph's storage and index back ends, ready for use. */
public final class GraphConnection implements AutoCloseable {
    final Environment environment;
    final Storage storage;
    final StoredGraph graph;
    final StoredSettings stored;
    final ProgressNotes notes;
    final IndexBackEnds indexBackEnds;
    final SchemaEditor editor;
    private final Runnable release;

    public GraphConnection(
            Environment environment,
            Storage storage,
            Configuration settings,
            Serializer serializer,
            Function<StoredGraph, IndexBackEnds> indexBackEnds,
            SchemaEditor editor,
            Runnable release) {
        this.environment = environment;
        this.storage = storage;
        this.editor = editor;
        this.release = release;
        this.graph = new StoredGraph(
                storage,
                settings,
                serializer,
                new GraphIds(settings.get(GraphDatabaseConfiguration.CLUSTER_MAX_PARTITIONS)));
        SystemTable system = new SystemTable(storage, settings);
        this.stored = new StoredSettings(environment, settings, system, graph.ids());
        this.notes = new ProgressNotes(environment, system);
        this.indexBackEnds = indexBackEnds.apply(graph);
    }

    public StoredGraph graph() {
        return graph;
    }

    public StoredSettings storedSettings() {
        return stored;
    }

    /** @throws CdcConfigurationException on another back end */
    public CqlStorage requireCql() {
        if (!(storage instanceof CqlStorage)) {
            throw new CdcConfigurationException("Change events need storage.backend=cql, but the graph uses "
                    + graph.settings().get(GraphDatabaseConfiguration.STORAGE_BACKEND) + ".");
        }
        return (CqlStorage) storage;
    }

    public HeartbeatWriter heartbeatWriter() {
        return requireCql().heartbeatWriter();
    }

    /** For a process of its own that is going to write documents. */
    public void requireSharableIndexes() {
        ConfiguredIndexes.requireSharable(graph.settings());
    }

    @Override
    public void close() {
        release.run();
    }
}
