package org.janusgraph.cdc.patch.core;

import java.util.List;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.graphdb.transaction.StandardJanusGraphTx;

/** What one commit wrote to one row of the edgestore, markers included. */
public final class RowWrite {
    private final StaticBuffer row;
    private final List<Entry> additions;
    private final List<Entry> deletions;

    RowWrite(StaticBuffer row, List<Entry> additions, List<Entry> deletions) {
        this.row = row;
        this.additions = additions;
        this.deletions = deletions;
    }

    /** Empty for a transaction that wrote nothing, and on a graph with CDC off. */
    public static List<RowWrite> allOf(StandardJanusGraphTx tx) {
        CommitMarkers commit = CoreHooks.markersOf(tx.getTxHandle());
        return commit == null ? List.of() : commit.writes();
    }

    public StaticBuffer row() {
        return row;
    }

    public List<Entry> additions() {
        return additions;
    }

    public List<Entry> deletions() {
        return deletions;
    }
}
