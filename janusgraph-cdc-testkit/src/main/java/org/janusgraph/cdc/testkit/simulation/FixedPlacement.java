package org.janusgraph.cdc.testkit.simulation;

import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.graphdb.database.idassigner.placement.SimpleBulkPlacementStrategy;
import org.janusgraph.graphdb.internal.InternalElement;

/** JanusGraph picks a vertex's partition at random, which would give one seed other ids in every run. */
public final class FixedPlacement extends SimpleBulkPlacementStrategy {
    private int placed;

    public FixedPlacement(Configuration settings) {
        super(settings);
    }

    @Override
    public int getPartition(InternalElement element) {
        return placed++ % 2 * 7;
    }

    @Override
    public boolean supportsBulkPlacement() {
        return false;
    }
}
