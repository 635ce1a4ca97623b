package org.janusgraph.cdc.graph;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.collect.Lists;
import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.patch.cql.EdgestoreCapture;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;
import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.cql.builder.CQLProgrammaticConfigurationLoaderBuilder;
import org.janusgraph.diskstorage.cql.builder.CQLSessionBuilder;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** Reads {@code janusgraph.properties} with JanusGraph's own loader, so that it means what it means to the writers. */
final class GraphFile {
    private static final int DEFAULT_CQL_PORT = 9042;

    private GraphFile() {}

    static void leaveAsFound(ReadConfiguration file) {
        requireKeyspace(file);
        WriteConfiguration masked = (WriteConfiguration) file;
        masked.set(ConfigElement.getPath(EdgestoreCapture.CDC), false);
        // Or opening would fail on a table that has CDC off, before anybody could be told so.
        Lists.newArrayList(file.getKeys("index")).stream()
                .filter(key -> key.endsWith(".cdc.synchronous"))
                .forEach(key -> masked.set(key, true));
    }

    private static void requireKeyspace(ReadConfiguration file) {
        Configuration settings = DaemonSettings.parsed(file);
        String keyspace = CqlIdentifier.fromCql(CQLStoreManager.determineKeyspaceName(settings))
                .asInternal();
        int port = settings.has(GraphDatabaseConfiguration.STORAGE_PORT)
                ? settings.get(GraphDatabaseConfiguration.STORAGE_PORT)
                : DEFAULT_CQL_PORT;
        try (CqlSession session = new CQLSessionBuilder()
                .build(
                        settings,
                        settings.get(GraphDatabaseConfiguration.STORAGE_HOSTS),
                        port,
                        settings.get(GraphDatabaseConfiguration.CONNECTION_TIMEOUT),
                        new CQLProgrammaticConfigurationLoaderBuilder())) {
            if (session.execute(
                                    "SELECT table_name FROM system_schema.tables WHERE keyspace_name = ? AND table_name = ?",
                                    keyspace,
                                    Backend.EDGESTORE_NAME)
                            .one()
                    == null) {
                throw new CdcConfigurationException("there is no graph in keyspace " + keyspace + ".");
            }
        } catch (BackendException e) {
            throw new OutageException(CellReader.SERVER, e);
        }
    }

    static ReadConfiguration read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new CdcConfigurationException("the file does not exist. Check " + Setting.GRAPH_CONFIG.key() + ".");
        }
        try {
            // The public entry points all go on to open a graph.
            Method loader = JanusGraphFactory.class.getDeclaredMethod("getLocalConfiguration", File.class);
            loader.setAccessible(true);
            return (ReadConfiguration) loader.invoke(null, file.toAbsolutePath().toFile());
        } catch (ReflectiveOperationException e) {
            throw new CdcConfigurationException("the file cannot be read", e);
        }
    }
}
