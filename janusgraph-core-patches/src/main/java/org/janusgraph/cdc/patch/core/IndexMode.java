package org.janusgraph.cdc.patch.core;

import java.util.Map;
import java.util.TreeMap;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** Who writes to a backing index, as one instance sees it. */
public enum IndexMode {
    /** Commits alone, as in stock JanusGraph. */
    OFF,
    /** Commits and the worker. */
    DUAL,
    /** The worker alone. */
    CDC_ONLY;

    /** The backing indexes that the worker maintains, by name. */
    public static Map<String, IndexMode> managedIndexes(Configuration config) {
        Map<String, IndexMode> modes = new TreeMap<>();
        for (String index : config.getContainedNamespaces(GraphDatabaseConfiguration.INDEX_NS)) {
            if (config.get(CdcOptions.ENABLED, index) || config.get(CdcOptions.MANAGED, index)) {
                modes.put(index, config.get(CdcOptions.SYNCHRONOUS, index) ? DUAL : CDC_ONLY);
            }
        }
        return modes;
    }
}
