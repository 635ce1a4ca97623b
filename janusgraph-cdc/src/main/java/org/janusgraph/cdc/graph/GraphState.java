package org.janusgraph.cdc.graph;

import java.time.Instant;
import java.util.Set;

/** What the stored settings say at one moment, as far as a reading of the schema depends on it. */
public final class GraphState {
    private final Set<String> managedBackingIndexes;
    private final Instant restoredAt;

    GraphState(Set<String> managedBackingIndexes, Instant restoredAt) {
        this.managedBackingIndexes = managedBackingIndexes;
        this.restoredAt = restoredAt;
    }

    public Set<String> managedBackingIndexes() {
        return managedBackingIndexes;
    }

    /** When a worker last found the graph restored or replaced, or the epoch. Ids may mean something else since. */
    public Instant restoredAt() {
        return restoredAt;
    }
}
