package org.janusgraph.cdc.testkit.stack;

/** Who writes the mixed indexes. */
public enum Mode {
    /** The commit, as in stock JanusGraph. */
    CDC_OFF,
    /** The commit and the worker. */
    DUAL,
    /** The worker alone. */
    CDC_ONLY
}
