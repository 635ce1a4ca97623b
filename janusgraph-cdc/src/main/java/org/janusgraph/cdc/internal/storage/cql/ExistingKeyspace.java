package org.janusgraph.cdc.internal.storage.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.collect.Lists;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.patch.cql.EdgestoreCdc;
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

/** For a tool that must neither create a keyspace for a misspelt name nor switch the table's CDC on. */
public final class ExistingKeyspace {
    private static final int DEFAULT_CQL_PORT = 9042;

    private ExistingKeyspace() {}

    /** Changes the settings in memory. */
    public static void leaveAsFound(ReadConfiguration file) {
        requireKeyspace(file);
        WriteConfiguration masked = (WriteConfiguration) file;
        masked.set(ConfigElement.getPath(EdgestoreCdc.CDC), false);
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
            throw new OutageException(CqlTable.SERVER, e);
        }
    }
}
