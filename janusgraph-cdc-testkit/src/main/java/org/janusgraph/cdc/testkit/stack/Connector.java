package org.janusgraph.cdc.testkit.stack;

/** What reads Cassandra's commit log. */
public enum Connector {
    /** {@code janusgraph-cdc capture}. */
    OURS,
    /** Debezium's standalone task, tuned. */
    STOCK
}
