package org.janusgraph.cdc.patch.core;

import org.jspecify.annotations.Nullable;

/** One field, woven into a JanusGraph class, for state that must live exactly as long as its owner. */
public interface WovenField {
    @Nullable
    Object cdcState();

    void cdcState(Object state);
}
