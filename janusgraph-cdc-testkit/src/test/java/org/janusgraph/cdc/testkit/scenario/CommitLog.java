package org.janusgraph.cdc.testkit.scenario;

import java.nio.ByteBuffer;
import org.janusgraph.cdc.testkit.stack.GraphFixture;

/** Other tables' traffic, which moves Cassandra on to new segments and makes it keep none for capture. */
final class CommitLog {
    private static final int SEGMENT_MB = 32;

    private CommitLog() {}

    static void beginNewSegment(GraphFixture fixture) {
        String table = fixture.keyspace() + ".filler";
        fixture.stack().cql().execute("CREATE TABLE IF NOT EXISTS " + table + " (key int PRIMARY KEY, value blob)");
        // Each key has its own replicas, and every node must get its share.
        int nodes = fixture.stack().layout().nodes();
        for (int i = 0; i < (nodes == 1 ? 1 : 2 * nodes) * SEGMENT_MB; i++) {
            fixture.stack()
                    .cql()
                    .execute("INSERT INTO " + table + " (key, value) VALUES (?, ?)", i, ByteBuffer.allocate(1 << 20));
        }
    }
}
