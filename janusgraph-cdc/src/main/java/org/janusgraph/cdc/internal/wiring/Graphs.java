package org.janusgraph.cdc.internal.wiring;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.runtime.SystemEnvironment;
import org.janusgraph.cdc.internal.storage.Storage;
import org.janusgraph.cdc.internal.storage.cql.CqlStorage;
import org.janusgraph.cdc.internal.storage.cql.DaemonSettings;
import org.janusgraph.cdc.internal.storage.cql.ExistingKeyspace;
import org.janusgraph.cdc.internal.storage.keycolumn.KeyColumnStorage;
import org.janusgraph.cdc.patch.core.PatchedJars;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;
import org.janusgraph.diskstorage.indexing.IndexProvider;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;
import org.janusgraph.diskstorage.util.MetricInstrumentedIndexProvider;
import org.janusgraph.diskstorage.util.MetricInstrumentedStoreManager;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.configuration.builder.GraphDatabaseConfigurationBuilder;
import org.janusgraph.graphdb.database.StandardJanusGraph;

/** Connects to a real graph: one that the application has open, or the one that a file describes. */
public final class Graphs {
    private Graphs() {}

    /** Shares the graph's connections, and leaves them open when it is closed. */
    public static GraphConnection borrow(JanusGraph graph) {
        PatchedJars.requireNoStockJars();
        if (!graph.isOpen()) {
            throw new CdcConfigurationException("The graph is closed.");
        }
        StandardJanusGraph standard = (StandardJanusGraph) graph;
        Backend backend = standard.getBackend();
        Configuration settings = standard.getConfiguration().getConfiguration();
        Map<String, IndexProvider> providers = new HashMap<>();
        backend.getIndexInformation()
                .forEach((name, provider) -> providers.put(name, (IndexProvider)
                        withoutMetrics(provider, MetricInstrumentedIndexProvider.class, "indexProvider")));
        KeyColumnValueStoreManager manager = (KeyColumnValueStoreManager)
                withoutMetrics(backend.getStoreManager(), MetricInstrumentedStoreManager.class, "backend");
        return new GraphConnection(
                SystemEnvironment.INSTANCE,
                storageOf(manager, settings),
                settings,
                standard.getDataSerializer(),
                stored -> new ConfiguredIndexes(stored, providers, provider -> {}),
                (change, whileOpen) -> manage(graph, change, whileOpen),
                () -> {});
    }

    /**
     * Opens the storage without opening a graph. So the worker never joins the list of open instances, where a killed
     * one would block schema changes, and never runs the file's schema initialisation, which can wipe the graph.
     */
    public static GraphConnection open(Path graphProperties) {
        return open(graphProperties, false);
    }

    /** The same, but it neither creates a graph for a misspelt name nor switches the table's CDC on. */
    public static GraphConnection openExisting(Path graphProperties) {
        return open(graphProperties, true);
    }

    private static GraphConnection open(Path graphProperties, boolean mustExist) {
        Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();
        Runnable release =
                () -> Iterables.consumingIterable(owned).forEach(org.janusgraph.util.system.IOUtils::closeQuietly);
        try {
            PatchedJars.requireNoStockJars();
            ReadConfiguration file = GraphFile.read(graphProperties);
            boolean cql = CqlStorage.isBackEndOf(DaemonSettings.parsed(file));
            if (mustExist && cql) {
                ExistingKeyspace.leaveAsFound(file);
            } else if (mustExist) {
                GraphFile.requireDirectory(DaemonSettings.parsed(file));
            }
            GraphDatabaseConfiguration config =
                    new GraphDatabaseConfigurationBuilder().build(cql ? DaemonSettings.withLocalQuorum(file) : file);
            Configuration settings = config.getConfiguration();
            KeyColumnValueStoreManager manager =
                    Backend.getStorageManager(cql ? DaemonSettings.withReplyLimit(settings) : settings);
            owned.push(manager::close);
            // The worker may start before the first writer has made these.
            manager.openDatabase(Backend.EDGESTORE_NAME);
            manager.openDatabase(Backend.INDEXSTORE_NAME);

            return new GraphConnection(
                    SystemEnvironment.INSTANCE,
                    storageOf(manager, settings),
                    settings,
                    config.getSerializer(),
                    stored -> new ConfiguredIndexes(stored, Map.of(), provider -> owned.push(provider::close)),
                    (change, whileOpen) -> {
                        // A change of schema claims ids, so it runs on the settings as the user wrote them.
                        try (JanusGraph brief =
                                new StandardJanusGraph(new GraphDatabaseConfigurationBuilder().build(file))) {
                            manage(brief, change, whileOpen);
                        }
                    },
                    release);
        } catch (BackendException | RuntimeException e) {
            release.run();
            throw new CdcConfigurationException(
                    "Cannot open the graph of " + graphProperties + ": "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }

    private static Storage storageOf(KeyColumnValueStoreManager manager, Configuration settings) {
        return CqlStorage.of(manager)
                .map(Storage.class::cast)
                .orElseGet(() -> new KeyColumnStorage(SystemEnvironment.INSTANCE, manager, settings));
    }

    private static void manage(JanusGraph graph, Consumer<JanusGraphManagement> change, Runnable whileStillOpen) {
        JanusGraphManagement mgmt = graph.openManagement();
        try {
            change.accept(mgmt);
            mgmt.commit();
        } finally {
            if (mgmt.isOpen()) {
                mgmt.rollback();
            }
        }
        whileStillOpen.run();
    }

    private static Object withoutMetrics(Object component, Class<?> wrapper, String field) {
        try {
            return wrapper.isInstance(component) ? FieldUtils.readField(component, field, true) : component;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
