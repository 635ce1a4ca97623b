package org.janusgraph.cdc.internal.graph;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.ALLOW_SETTING_VERTEX_ID;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.CLUSTER_MAX_PARTITIONS;

import java.util.List;
import java.util.Objects;
import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.configuration.ConfigOption;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.jspecify.annotations.Nullable;

/** The stored settings that a process reads once, since JanusGraph lets them change only while no instance is open. */
final class FixedSettings {
    private FixedSettings() {}

    static void requireSame(Configuration atOpen, Configuration stored) {
        for (ConfigOption<?> option : List.of(CLUSTER_MAX_PARTITIONS, ALLOW_SETTING_VERTEX_ID)) {
            requireSame(atOpen, stored, option);
        }
        for (String attribute : stored.getContainedNamespaces(GraphDatabaseConfiguration.CUSTOM_ATTRIBUTE_NS)) {
            requireSame(atOpen, stored, GraphDatabaseConfiguration.CUSTOM_ATTRIBUTE_CLASS, attribute);
            requireSame(atOpen, stored, GraphDatabaseConfiguration.CUSTOM_SERIALIZER_CLASS, attribute);
        }
        for (String index : stored.getContainedNamespaces(GraphDatabaseConfiguration.INDEX_NS)) {
            requireSame(atOpen, stored, GraphDatabaseConfiguration.INDEX_NAME, index);
        }
    }

    private static void requireSame(
            Configuration atOpen, Configuration stored, ConfigOption<?> option, String... namespace) {
        if (!Objects.equals(valueIn(atOpen, option, namespace), valueIn(stored, option, namespace))) {
            throw new GraphReplacedException(ConfigElement.getPath(option, namespace));
        }
    }

    private static @Nullable Object valueIn(Configuration settings, ConfigOption<?> option, String... namespace) {
        return settings.has(option, namespace) ? settings.get(option, namespace) : option.getDefaultValue();
    }
}
