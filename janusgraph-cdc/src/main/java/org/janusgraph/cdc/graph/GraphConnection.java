package org.janusgraph.cdc.graph;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.ALLOW_SETTING_VERTEX_ID;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.CLUSTER_MAX_PARTITIONS;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.INDEX_BACKEND;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.INDEX_DIRECTORY;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.patch.core.CapturingStore;
import org.janusgraph.cdc.patch.core.CdcOptions;
import org.janusgraph.cdc.patch.core.IndexMode;
import org.janusgraph.cdc.patch.core.PatchedJars;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.StandardIndexProvider;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.indexing.IndexProvider;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;
import org.janusgraph.diskstorage.util.MetricInstrumentedIndexProvider;
import org.janusgraph.diskstorage.util.MetricInstrumentedStoreManager;
import org.janusgraph.diskstorage.util.time.TimestampProvider;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.configuration.builder.GraphDatabaseConfigurationBuilder;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.serialize.Serializer;
import org.janusgraph.util.system.IOUtils;

/** The parts of a graph that the engine uses, borrowed from an open one or opened for the engine alone. */
public final class GraphConnection implements AutoCloseable {
    private final Configuration settings;
    private final CQLStoreManager store;
    private final StoredSettings storedSettings;
    private final ProgressNotes progressNotes;
    private final Serializer serializer;
    private final GraphIds ids;
    private final CellReader cells;
    private final CqlIdentifier keyspace;
    private final Map<String, IndexProvider> providers = new ConcurrentHashMap<>();
    private final Closer owned;
    private final Consumer<Consumer<JanusGraph>> withGraph;

    private GraphConnection(
            Configuration settings,
            CQLStoreManager store,
            Serializer serializer,
            Closer owned,
            Consumer<Consumer<JanusGraph>> withGraph) {
        this.withGraph = withGraph;
        this.settings = settings;
        this.store = store;
        this.ids = new GraphIds(settings.get(CLUSTER_MAX_PARTITIONS));
        SystemTable system = new SystemTable(store, settings);
        this.storedSettings = new StoredSettings(settings, system.storedSettings(), ids);
        this.progressNotes = new ProgressNotes(system);
        this.serializer = serializer;
        this.keyspace = CqlIdentifier.fromCql(store.getKeyspaceName());
        this.cells = new CellReader(store, keyspace, Backend.EDGESTORE_NAME);
        this.owned = owned;
    }

    private GraphConnection(GraphConnection own, CqlIdentifier keyspace, GraphIds ids) {
        this.withGraph = work -> {
            throw new UnsupportedOperationException("Another graph is only ever read");
        };
        this.settings = own.settings;
        this.store = own.store;
        this.storedSettings = own.storedSettings;
        this.progressNotes = own.progressNotes;
        this.serializer = own.serializer;
        this.ids = ids;
        this.keyspace = keyspace;
        this.cells = new CellReader(store, keyspace, Backend.EDGESTORE_NAME);
        this.owned = Closer.create();
    }

    /** For reading the cells of a {@link Neighbour}. */
    GraphConnection inKeyspace(String name, GraphIds itsIds) {
        return new GraphConnection(this, CqlIdentifier.fromInternal(name), itsIds);
    }

    CellReader table(String name) {
        return new CellReader(store, keyspace, name);
    }

    /** Shares the graph's connections, and leaves them open on {@link #close}. */
    public static GraphConnection borrow(JanusGraph graph) {
        PatchedJars.requireNoStockTwin();
        if (!graph.isOpen()) {
            throw new CdcConfigurationException("The graph is closed.");
        }
        StandardJanusGraph standard = (StandardJanusGraph) graph;
        Backend backend = standard.getBackend();
        GraphConnection connection = new GraphConnection(
                standard.getConfiguration().getConfiguration(),
                requireCql(withoutMetrics(backend.getStoreManager(), MetricInstrumentedStoreManager.class, "backend")),
                standard.getDataSerializer(),
                Closer.create(),
                work -> work.accept(graph));
        backend.getIndexInformation()
                .forEach((name, provider) -> connection.providers.put(name, (IndexProvider)
                        withoutMetrics(provider, MetricInstrumentedIndexProvider.class, "indexProvider")));
        return connection;
    }

    /**
     * Opens the storage without opening a graph. So the worker never joins the list of open instances, where a killed
     * one would block schema changes, and never runs the file's schema initialisation, which can wipe the graph.
     */
    public static GraphConnection open(Path graphProperties) {
        return open(graphProperties, file -> {});
    }

    /** The same, but it neither creates a keyspace for a misspelt name nor switches the table's CDC on. */
    public static GraphConnection openExisting(Path graphProperties) {
        return open(graphProperties, GraphFile::leaveAsFound);
    }

    private static GraphConnection open(Path graphProperties, Consumer<ReadConfiguration> check) {
        Closer owned = Closer.create();
        try {
            PatchedJars.requireNoStockTwin();
            ReadConfiguration file = GraphFile.read(graphProperties);
            check.accept(file);

            GraphDatabaseConfiguration config =
                    new GraphDatabaseConfigurationBuilder().build(DaemonSettings.withLocalQuorum(file));
            Configuration settings = config.getConfiguration();
            KeyColumnValueStoreManager manager = Backend.getStorageManager(DaemonSettings.withReplyLimit(settings));
            owned.register(() -> close(manager::close));
            CQLStoreManager store = requireCql(manager);
            // The worker may start before the first writer has made these.
            store.openDatabase(Backend.EDGESTORE_NAME);
            store.openDatabase(Backend.INDEXSTORE_NAME);
            return new GraphConnection(settings, store, config.getSerializer(), owned, work -> {
                // A change of schema claims ids, so it runs on the settings as the user wrote them.
                try (JanusGraph brief = new StandardJanusGraph(new GraphDatabaseConfigurationBuilder().build(file))) {
                    work.accept(brief);
                }
            });
        } catch (BackendException | RuntimeException e) {
            IOUtils.closeQuietly(owned);
            throw new CdcConfigurationException(
                    "Cannot open the graph of " + graphProperties + ": "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }

    private static Object withoutMetrics(Object component, Class<?> wrapper, String field) {
        try {
            return wrapper.isInstance(component) ? FieldUtils.readField(component, field, true) : component;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static CQLStoreManager requireCql(Object manager) {
        if (!(manager instanceof CQLStoreManager)) {
            throw new CdcConfigurationException("The worker needs storage.backend=cql, but the graph uses "
                    + manager.getClass().getSimpleName() + ".");
        }
        return (CQLStoreManager) manager;
    }

    /** Lucene allows one writing process, so a worker in a process of its own would lock a dual-mode writer out. */
    public void requireSharableIndexes() {
        IndexMode.managedIndexes(settings).forEach((index, mode) -> {
            if (mode == IndexMode.DUAL && isLucene(index)) {
                throw new CdcConfigurationException("Only one process can write to the Lucene index." + index
                        + ". Embed the worker in the application, or set "
                        + CdcOptions.key(CdcOptions.SYNCHRONOUS, index) + "=false.");
            }
        });
    }

    /** Opening Lucene makes its folder, so a wrong path would pass for an empty index. */
    public void requireIndexFolder(String backingIndex) {
        if (isLucene(backingIndex) && settings.has(INDEX_DIRECTORY, backingIndex)) {
            Path folder = Path.of(settings.get(INDEX_DIRECTORY, backingIndex));
            if (Files.notExists(folder)) {
                throw new OutageException("Index '" + backingIndex + "'", folder + " does not exist on this machine");
            }
        }
    }

    private boolean isLucene(String backingIndex) {
        return settings.get(INDEX_BACKEND, backingIndex)
                .toLowerCase(Locale.ROOT)
                .contains("lucene");
    }

    /** Equal for two mixed indexes if their back end keeps the documents of both in one place. */
    public List<Object> placeOf(String backingIndex, String store) {
        if (!settings.get(INDEX_BACKEND, backingIndex).toLowerCase(Locale.ROOT).contains("elasticsearch")) {
            return List.of(backingIndex, store);
        }
        Configuration index = settings.restrictTo(backingIndex);
        return List.of(
                Set.copyOf(List.of(index.get(GraphDatabaseConfiguration.INDEX_HOSTS))),
                index.has(GraphDatabaseConfiguration.INDEX_PORT) ? index.get(GraphDatabaseConfiguration.INDEX_PORT) : 0,
                index.get(GraphDatabaseConfiguration.INDEX_NAME) + "_" + store.toLowerCase(Locale.ROOT));
    }

    /** The class that implements a backing index, found without connecting to it. */
    public Class<?> providerClass(String backingIndex) {
        if (!settings.getContainedNamespaces(GraphDatabaseConfiguration.INDEX_NS)
                .contains(backingIndex)) {
            throw new CdcConfigurationException("index." + backingIndex
                    + " was added to the graph after this worker started. Restart it, with that index's settings.");
        }
        String backend = settings.get(INDEX_BACKEND, backingIndex);
        try {
            return Class.forName(StandardIndexProvider.getAllProviderClasses()
                    .getOrDefault(backend.toLowerCase(Locale.ROOT), backend));
        } catch (ClassNotFoundException e) {
            throw new CdcConfigurationException(
                    "The back end of index." + backingIndex + ", " + backend + ", is not on the classpath.", e);
        }
    }

    /** Connects on first use, so that a worker can start while its index is down. */
    public IndexProvider provider(String backingIndex) {
        return providers.computeIfAbsent(backingIndex, name -> {
            try {
                IndexProvider provider = Backend.getImplementationClass(
                        settings.restrictTo(name), providerClass(name).getName(), Map.of());
                synchronized (owned) {
                    owned.register(() -> close(provider::close));
                }
                return provider;
            } catch (IllegalArgumentException e) {
                throw new OutageException("Index '" + name + "'", e);
            }
        });
    }

    private interface Backed {
        void close() throws BackendException;
    }

    private static void close(Backed resource) throws IOException {
        try {
            resource.close();
        } catch (BackendException e) {
            throw new IOException(e);
        }
    }

    /** Commits a change of schema. That takes an open graph, so a connection without one opens it for the moment. */
    public void manage(Consumer<JanusGraphManagement> change, Runnable whileStillOpen) {
        withGraph.accept(graph -> {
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
        });
    }

    /** @throws CdcConfigurationException if there are none */
    public Set<String> requireManagedIndexes() {
        Set<String> managed = storedSettings.managedBackingIndexes();
        if (managed.isEmpty()) {
            throw new CdcConfigurationException("No index of the graph in keyspace " + keyspace()
                    + " has CDC enabled. Set index.[X].cdc.enabled=true in the graph's properties.");
        }
        return managed;
    }

    /** Whether the edgestore table has CDC on. */
    public boolean isCaptured() {
        return ((CapturingStore) store).capturesEdgestore(settings);
    }

    public CqlSession session() {
        return store.getSession();
    }

    public Heartbeats heartbeats() {
        return new Heartbeats(store, clock());
    }

    /** What the cells' write timestamps count. */
    public TimestampProvider clock() {
        return settings.get(GraphDatabaseConfiguration.TIMESTAMP_PROVIDER);
    }

    public Configuration settings() {
        return settings;
    }

    public StoredSettings storedSettings() {
        return storedSettings;
    }

    public ProgressNotes progressNotes() {
        return progressNotes;
    }

    /** As Cassandra spells it, and so Debezium. */
    public String keyspace() {
        return keyspace.asInternal();
    }

    public Serializer serializer() {
        return serializer;
    }

    public GraphIds ids() {
        return ids;
    }

    /** Whether a vertex id can come back under another label. */
    public boolean reusesVertexIds() {
        return settings.get(ALLOW_SETTING_VERTEX_ID);
    }

    public CellReader edgestore() {
        return cells;
    }

    public CellReader compositeIndexes() {
        return table(Backend.INDEXSTORE_NAME);
    }

    public boolean hashesIndexKeys() {
        return store.getFeatures().isDistributed() && store.getFeatures().isKeyOrdered();
    }

    @Override
    public void close() {
        synchronized (owned) {
            IOUtils.closeQuietly(owned);
        }
    }
}
