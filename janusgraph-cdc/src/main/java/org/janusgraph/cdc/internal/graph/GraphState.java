package org.janusgraph.cdc.internal.graph;

import java.time.Instant;
import java.util.Set;

/** What the stored settings say at one moment, as far as a reading of the schema depends on it. */
public final class GraphState {
    private final Set<String> backingIndexes;
    private final Instant restoredAt;

    public GraphState(Set<String> backingIndexes, Instant restoredAt) {
        this.backingIndexes = backingIndexes;
        this.restoredAt = restoredAt;
    }

    public Set<String> backingIndexes() {
        return backingIndexes;
    }

    /** When a worker last found the graph restored or replaced, or the epoch. Ids may mean something else since. */
    public Instant restoredAt() {
        return restoredAt;
    }
}
