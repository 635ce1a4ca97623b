package org.janusgraph.cdc.worker;

import com.google.common.collect.Sets;
import java.util.Set;
import org.janusgraph.cdc.graph.StoredSettings;
import org.janusgraph.cdc.schema.SchemaWatcher;

/** Stores that the indexes need a repair, where every worker and tool will find it. */
final class Losses {
    private final StoredSettings stored;
    private final SchemaWatcher schema;
    private final Set<String> managedAtStart;

    /** @param managedAtStart a graph that is being made anew does not say yet which indexes are under CDC */
    Losses(StoredSettings stored, SchemaWatcher schema, Set<String> managedAtStart) {
        this.stored = stored;
        this.schema = schema;
        this.managedAtStart = managedAtStart;
    }

    void graphWasRestored() {
        // First, so that no worker repairs with what it knew of the schema before.
        stored.noteRestore();
        inAllIndexes("the graph " + StoredSettings.RESTORED);
    }

    void inAllIndexes(String reason) {
        Sets.union(managedAtStart, schema.latest().backingIndexes()).forEach(backingIndex -> in(backingIndex, reason));
    }

    void in(String backingIndex, String reason) {
        stored.requestRepair(backingIndex, reason);
        Housekeeper.warnRepairNeeded(backingIndex, reason);
    }
}
