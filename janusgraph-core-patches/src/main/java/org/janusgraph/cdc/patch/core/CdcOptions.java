package org.janusgraph.cdc.patch.core;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.INDEX_NS;

import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.configuration.ConfigNamespace;
import org.janusgraph.diskstorage.configuration.ConfigOption;

/** The {@code index.[X].cdc} options. JanusGraph knows them once this class is initialised. */
public final class CdcOptions {
    private static final ConfigNamespace CDC_NS =
            new ConfigNamespace(INDEX_NS, "cdc", "Derives this backing index from the graph's change events");

    public static final ConfigOption<Boolean> ENABLED = new ConfigOption<>(
            CDC_NS,
            "enabled",
            "Whether the CDC worker maintains this backing index.",
            ConfigOption.Type.MASKABLE,
            false);

    public static final ConfigOption<Boolean> SYNCHRONOUS = new ConfigOption<>(
            CDC_NS,
            "synchronous",
            "Whether commits also write to this backing index. If false, only the CDC worker does.",
            ConfigOption.Type.MASKABLE,
            true);

    /** Outlives the instance that set it, because that instance's events may still be waiting in Kafka. */
    public static final ConfigOption<Boolean> MANAGED = new ConfigOption<>(
            CDC_NS,
            "managed",
            "Stored by any instance that opens with CDC enabled, so that every worker and writer knows.",
            ConfigOption.Type.GLOBAL,
            false);

    public static final ConfigOption<String> REPAIR_NEEDED = new ConfigOption<>(
            CDC_NS,
            "repair-needed",
            "Stored by a worker that knows that change events were lost: the reason.",
            ConfigOption.Type.GLOBAL,
            String.class);

    private CdcOptions() {}

    /** Calling this initialises the class, and that registers each option exactly once. */
    public static void register() {}

    /** The key as a user types it. */
    public static String key(ConfigOption<?> option, String backingIndex) {
        return ConfigElement.getPath(option, backingIndex);
    }
}
