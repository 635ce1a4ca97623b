package org.janusgraph.cdc.patch.core;

import java.util.Map;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.backend.KCVSConfiguration;
import org.janusgraph.graphdb.database.IndexSerializer;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.util.IndexAppliesToFunction;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.janusgraph.graphdb.types.IndexType;
import org.jspecify.annotations.Nullable;

/** What one open graph does differently at commit. A graph with CDC off has none. */
final class WriterPolicy {
    private final Map<String, IndexMode> modes;
    private final IndexAppliesToFunction synchronousIndexes;
    private final PropertyIndexes propertyIndexes;

    private WriterPolicy(StandardJanusGraph graph, Map<String, IndexMode> modes) {
        this.modes = modes;
        this.synchronousIndexes = (index, element) ->
                modeOf(index) != IndexMode.CDC_ONLY && IndexRecordUtil.indexAppliesTo(index, element);
        this.propertyIndexes = new PropertyIndexes(graph, index -> modeOf(index) != IndexMode.OFF);
    }

    /** Runs before the graph can commit anything, so no index is skipped without the worker knowing. */
    static void install(StandardJanusGraph graph) {
        Configuration settings = graph.getConfiguration().getConfiguration();
        Map<String, IndexMode> modes = IndexMode.managedIndexes(settings);
        KCVSConfiguration stored = graph.getBackend().getGlobalSystemConfig();
        for (String index : modes.keySet()) {
            if (settings.get(CdcOptions.ENABLED, index)) {
                stored.set(CdcOptions.key(CdcOptions.MANAGED, index), true);
            }
        }
        if (!modes.isEmpty()) {
            PatchedInstances.register(graph);
            RelationDelimiter.publish(stored);
            ((WovenField) graph.getIndexSerializer()).cdcState(new WriterPolicy(graph, modes));
        }
    }

    static @Nullable WriterPolicy of(IndexSerializer serializer) {
        return (WriterPolicy) ((WovenField) serializer).cdcState();
    }

    IndexMode modeOf(IndexType index) {
        return index.isMixedIndex() ? modes.getOrDefault(index.getBackingIndexName(), IndexMode.OFF) : IndexMode.OFF;
    }

    boolean isDual(String backingIndex) {
        return modes.get(backingIndex) == IndexMode.DUAL;
    }

    boolean hasDualIndex() {
        return modes.containsValue(IndexMode.DUAL);
    }

    IndexAppliesToFunction synchronousIndexes() {
        return synchronousIndexes;
    }

    PropertyIndexes propertyIndexes() {
        return propertyIndexes;
    }
}
