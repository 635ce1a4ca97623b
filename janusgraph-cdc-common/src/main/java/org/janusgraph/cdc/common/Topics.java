package org.janusgraph.cdc.common;

/** The sizes that hold for all of our topics. */
public final class Topics {
    /** Cassandra's largest mutation by default, in Base64. */
    public static final int MAX_RECORD_BYTES = 30_000_000;
    /** More than Kafka adds to a key and a value, when it makes a batch of them alone. */
    public static final int RECORD_OVERHEAD_BYTES = 256;

    private Topics() {}
}
