package org.janusgraph.cdc.internal.worker;

import com.google.common.collect.Sets;
import java.util.Set;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores that the indexes need a repair, where every worker and tool will find it. */
public final class RepairRequests {
    private static final Logger LOG = LoggerFactory.getLogger(RepairRequests.class);

    private final StoredSettings stored;
    private final SchemaWatcher schema;
    private final Set<String> managedAtStart;

    /** @param managedAtStart a graph that is being made anew does not say yet which indexes are under CDC */
    public RepairRequests(StoredSettings stored, SchemaWatcher schema, Set<String> managedAtStart) {
        this.stored = stored;
        this.schema = schema;
        this.managedAtStart = managedAtStart;
    }

    public void graphWasRestored() {
        // First, so that no worker repairs with what it knew of the schema before.
        stored.noteRestore();
        inAllIndexes("the graph " + StoredSettings.RESTORED);
    }

    void inAllIndexes(String reason) {
        Sets.union(managedAtStart, schema.latest().backingIndexes()).forEach(backingIndex -> in(backingIndex, reason));
    }

    void in(String backingIndex, String reason) {
        stored.requestRepair(backingIndex, reason);
        warn(backingIndex, reason);
    }

    static void warn(String backingIndex, String reason) {
        LOG.warn("A repair is needed for index.{}: {}. See docs/repair.md.", backingIndex, reason);
    }
}
