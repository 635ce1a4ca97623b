package org.janusgraph.cdc.graph;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.google.common.base.Preconditions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.cql.CQLConfigOptions;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;

/** Reads cells of many rows per query, at quorum and past every cache. */
public final class CellReader {
    static final String SERVER = "Cassandra";

    private static final int PAGE_CELLS = 5_000;

    /** Cassandra's code for a read that it aborted over the row's tombstones. */
    private static final int TOO_MANY_TOMBSTONES = 1;

    private final CqlSession session;
    private final CqlIdentifier keyspace;
    private final ConsistencyLevel quorum;
    private final PreparedStatement byColumns;
    private final PreparedStatement byRange;

    CellReader(CQLStoreManager store, String table) {
        session = store.getSession();
        keyspace = CqlIdentifier.fromCql(store.getKeyspaceName());
        boolean local =
                store.getStorageConfig().get(CQLConfigOptions.READ_CONSISTENCY).startsWith("LOCAL_");
        quorum = local ? ConsistencyLevel.LOCAL_QUORUM : ConsistencyLevel.QUORUM;
        boolean ttl = store.getFeatures().hasCellTTL();
        String select = String.format(
                "SELECT key, column1, value%s FROM %s.%s WHERE key IN ? AND ",
                ttl ? ", TTL(value)" : "", keyspace.asCql(true), table);
        try {
            // With a limit that fits one page, Cassandra reads the rows side by side instead of one after another.
            byColumns = session.prepare(select + "column1 IN ? LIMIT " + PAGE_CELLS);
            byRange = session.prepare(select + "column1 >= ? AND column1 < ?");
        } catch (DriverException e) {
            throw new OutageException(SERVER, e);
        }
    }

    /** Reads each of the columns in each of the rows, {@value #PAGE_CELLS} pairs at most. */
    public void read(Collection<StaticBuffer> rows, Collection<StaticBuffer> columns, Consumer<Cell> sink) {
        Preconditions.checkArgument(rows.size() * columns.size() <= PAGE_CELLS, "Too many cells for one query");
        execute(byColumns.bind().setList(1, bytes(columns), ByteBuffer.class), rows, sink);
    }

    /** Reads the range in each of the rows, a page at a time. */
    public void read(Collection<StaticBuffer> rows, SliceQuery range, Consumer<Cell> sink) {
        BoundStatement statement = byRange.bind()
                .setByteBuffer(1, range.getSliceStart().asByteBuffer())
                .setByteBuffer(2, range.getSliceEnd().asByteBuffer());
        execute(statement, rows, sink);
    }

    /** Rows with the same result here are all held by the node that will coordinate their query. */
    public Object replicaOf(StaticBuffer row) {
        Metadata cluster = session.getMetadata();
        if (cluster.getNodes().size() > 1 && cluster.getTokenMap().isPresent()) {
            return cluster.getTokenMap().get().getReplicas(keyspace, row.asByteBuffer()).stream()
                    .filter(node -> node.getDistance() == NodeDistance.LOCAL)
                    .collect(Collectors.toSet());
        }
        return SERVER;
    }

    private void execute(BoundStatement statement, Collection<StaticBuffer> rows, Consumer<Cell> sink) {
        List<ByteBuffer> keys = bytes(rows);
        try {
            ResultSet result = session.execute(statement
                    .setList(0, keys, ByteBuffer.class)
                    .setRoutingKey(keys.get(0))
                    .setConsistencyLevel(quorum)
                    .setPageSize(PAGE_CELLS)
                    .setIdempotent(true));
            for (Row row : result) {
                ByteBuffer value = row.getBytesUnsafe(2);
                if (value != null) {
                    sink.accept(cell(row, value));
                }
            }
        } catch (DriverException e) {
            if (e instanceof ReadFailureException
                    && ((ReadFailureException) e).getReasonMap().containsValue(TOO_MANY_TOMBSTONES)) {
                throw new UnreadableException("Cassandra refuses to read the row: it holds too many tombstones", e);
            }
            throw new OutageException(SERVER, e);
        }
    }

    private static Cell cell(Row row, ByteBuffer value) {
        ByteBuffer column = requireNonNull(row.getBytesUnsafe(1));
        int valuePosition = column.remaining();
        byte[] both = ByteBuffer.allocate(valuePosition + value.remaining())
                .put(column)
                .put(value)
                .array();
        StaticBuffer key = StaticArrayBuffer.of(requireNonNull(row.getBytesUnsafe(0)));
        // A cell in its last second can report 0, which must not read as "for ever".
        int ttl = row.size() > 3 && !row.isNull(3) ? Math.max(1, row.getInt(3)) : 0;
        return new Cell(key, new StaticArrayEntry(both, valuePosition), ttl);
    }

    private static List<ByteBuffer> bytes(Collection<StaticBuffer> buffers) {
        List<ByteBuffer> bytes = new ArrayList<>(buffers.size());
        buffers.forEach(buffer -> bytes.add(buffer.asByteBuffer()));
        return bytes;
    }
}
