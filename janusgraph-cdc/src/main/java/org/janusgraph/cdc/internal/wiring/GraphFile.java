package org.janusgraph.cdc.internal.wiring;

import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** Reads {@code janusgraph.properties} with JanusGraph's own loader, so that it means what it means to the writers. */
final class GraphFile {

    private GraphFile() {}

    static ReadConfiguration read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new CdcConfigurationException("the file does not exist. Check " + WorkerSettings.GRAPH_CONFIG + ".");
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

    /** Opening an embedded back end makes its folder, and an empty graph in it. */
    static void requireDirectory(Configuration settings) {
        if (settings.has(GraphDatabaseConfiguration.STORAGE_DIRECTORY)
                && Files.notExists(Path.of(settings.get(GraphDatabaseConfiguration.STORAGE_DIRECTORY)))) {
            throw new CdcConfigurationException(
                    "there is no graph in " + settings.get(GraphDatabaseConfiguration.STORAGE_DIRECTORY) + ".");
        }
    }
}
