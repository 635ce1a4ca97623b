package org.janusgraph.cdc.graph;

import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import org.janusgraph.cdc.config.CdcConfigurationException;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;

/** Reads {@code janusgraph.properties} with JanusGraph's own loader, so that it means what it means to the writers. */
final class GraphFile {
    private GraphFile() {}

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
