package org.janusgraph.cdc.patch.cql;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import java.nio.ByteBuffer;
import org.janusgraph.cdc.patch.core.Signal;
import org.jspecify.annotations.Nullable;

/** One graph's edgestore table on Cassandra. It needs only the driver, so that capture can use it too. */
final class EdgestoreTable {

    final String name;
    private final CqlSession session;
    private final String keyspace;

    /** The table's options as one node has them. */
    static final class Options {
        final boolean cdc;
        final int gcGrace;
        /** Every ALTER TABLE writes all options anew, and gives them the same time on every node. */
        final long alteredAt;

        private Options(@Nullable Row row) {
            cdc = row != null && row.getBoolean(0);
            gcGrace = row == null ? 0 : row.getInt(1);
            alteredAt = row == null ? 0 : row.getLong(2);
        }
    }

    EdgestoreTable(CqlSession session, CqlIdentifier keyspace) {
        this.session = session;
        this.keyspace = keyspace.asInternal();
        this.name = keyspace.asCql(true) + ".edgestore";
    }

    Options options() {
        return optionsOn(null);
    }

    /** Returns the options that result. */
    Options alter(String statement) {
        return optionsOn(session.execute(statement).getExecutionInfo().getCoordinator());
    }

    private Options optionsOn(@Nullable Node node) {
        return new Options(session.execute(SimpleStatement.newInstance(
                                "SELECT cdc, gc_grace_seconds, WRITETIME(gc_grace_seconds) FROM system_schema.tables"
                                        + " WHERE keyspace_name = ? AND table_name = 'edgestore'",
                                keyspace)
                        .setNode(node))
                .one());
    }

    String switchOnStatement() {
        return "ALTER TABLE " + name + " WITH cdc = true";
    }

    /** The mildest change that makes each node prepare anew. It is never undone: a node could hear of both at once. */
    String renewalStatement(Options now) {
        int other = now.gcGrace < Integer.MAX_VALUE ? now.gcGrace + 1 : now.gcGrace - 1_000;
        return "ALTER TABLE " + name + " WITH gc_grace_seconds = " + other;
    }

    void signalLoss(String reason) {
        signal(Signal.LOSS.column(reason));
    }

    void signalHeartbeat() {
        signal(Signal.HEARTBEAT.column(""));
    }

    private void signal(byte[] column) {
        execute(
                "DELETE FROM " + name + " WHERE key = ? AND column1 = ?",
                ByteBuffer.wrap(Signal.row(0)),
                ByteBuffer.wrap(column));
    }

    boolean isEmpty() {
        try {
            return execute("SELECT key FROM " + name + " LIMIT 1").one() == null;
        } catch (DriverException tooManyTombstonesOrNoRight) {
            return false;
        }
    }

    /** Not prepared, so it always has the table's present flag. */
    ResultSet execute(String query, Object... values) {
        return session.execute(
                SimpleStatement.newInstance(query, values).setConsistencyLevel(ConsistencyLevel.LOCAL_QUORUM));
    }
}
