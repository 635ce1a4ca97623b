package org.janusgraph.cdc.patch.core;

import org.janusgraph.diskstorage.configuration.Configuration;

/** A storage manager that knows whether its edgestore produces change events. */
public interface CapturingStore {
    /** Whether the edgestore will be captured once a graph is open with these settings. */
    boolean capturesEdgestore(Configuration settings);
}
