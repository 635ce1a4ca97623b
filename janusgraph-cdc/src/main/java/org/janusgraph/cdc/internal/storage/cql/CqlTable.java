package org.janusgraph.cdc.internal.storage.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.connection.FrameTooLongException;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3TokenFactory;
import com.google.common.base.Preconditions;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.config.SizeLimit;
import org.janusgraph.cdc.internal.runtime.AdaptiveBatchSize;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.cdc.internal.storage.CellScan;
import org.janusgraph.cdc.internal.storage.CellTable;
import org.janusgraph.cdc.internal.storage.RowRange;
import org.janusgraph.cdc.internal.storage.ScanColumns;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.jspecify.annotations.Nullable;

/** Reads cells of many rows per query, at quorum and past every cache. */
final class CqlTable implements CellTable {
    static final String SERVER = "Cassandra";

    private static final Murmur3TokenFactory TOKENS = new Murmur3TokenFactory();

    /** Cassandra's code for a read that it aborted over the row's tombstones. */
    private static final int TOO_MANY_TOMBSTONES = 1;

    /** How many cells to ask for once a reply was too long. */
    private static final int FEW_CELLS = 8;

    private static final int PAGE_BYTES = 2 << 20;

    /** Looking it up would cost reflection for every query. */
    private static final TypeCodec<List<ByteBuffer>> BLOBS = TypeCodecs.listOf(TypeCodecs.BLOB);

    private final CqlSession session;

    private final CqlIdentifier keyspace;
    private final ConsistencyLevel quorum;
    private final String select;
    private final PreparedStatement byColumns;
    private final PreparedStatement byRange;

    CqlTable(CQLStoreManager store, CqlIdentifier keyspace, String table) {

        session = store.getSession();
        this.keyspace = keyspace;
        quorum = Quorum.of(store.getStorageConfig());
        boolean ttl = store.getFeatures().hasCellTTL();
        select = String.format(
                "SELECT key, column1, value%s FROM %s.%s WHERE ",
                ttl ? ", TTL(value)" : "", keyspace.asCql(true), table);
        // With a limit that fits one page, Cassandra reads the rows side by side instead of one after another.
        byColumns = prepare("key IN ? AND column1 IN ? LIMIT " + PAGE_CELLS);
        byRange = prepare("key IN ? AND column1 >= ? AND column1 < ?");
    }

    /** The driver keeps what it has prepared. */
    private PreparedStatement prepare(String where) {
        try {
            return session.prepare(select + where);
        } catch (DriverException e) {
            throw new OutageException(SERVER, e);
        }
    }

    /** This works under any partitioner. */
    @Override
    public void forEachCell(Consumer<Cell> sink) {
        BoundStatement all = prepare("column1 >= ? ALLOW FILTERING")
                .bind(ScanColumns.ALL.getSliceStart().asByteBuffer());
        for (CqlScan scan = new CqlScan(this, all); scan.hasNext(); ) {
            scan.next().forEach(sink);
        }
    }

    @Override
    public RowRange allRows() {
        return RowRange.all(row -> ((Murmur3Token) TOKENS.hash(row.asByteBuffer())).getValue());
    }

    @Override
    public CellScan scan(RowRange rows, Collection<StaticBuffer> columns) {
        return scan(rows, "column1 IN ?", bytes(columns));
    }

    @Override
    public CellScan scan(RowRange rows, SliceQuery range) {
        return scan(
                rows,
                "column1 >= ? AND column1 < ?",
                range.getSliceStart().asByteBuffer(),
                range.getSliceEnd().asByteBuffer());
    }

    private CqlScan scan(RowRange rows, String columns, Object... values) {
        PreparedStatement query = prepare(columns + " AND token(key) > ? AND token(key) <= ? ALLOW FILTERING");
        if (!query.getVariableDefinitions().get(values.length).getType().equals(DataTypes.BIGINT)) {
            throw new CdcConfigurationException("A scan needs Cassandra's default partitioner, Murmur3Partitioner.");
        }
        return new CqlScan(
                this, query.bind(values).setLong(values.length, rows.after).setLong(values.length + 1, rows.upTo));
    }

    /**
     * Returns where the next page begins, or null after the last. The page is shorter than asked if its cells are large.
     *
     * @throws UnreadableException if Cassandra refuses the query, or one cell is over the size limit
     */
    @Nullable
    ByteBuffer page(BoundStatement statement, Consumer<Cell> sink) {
        ResultSet result = fetch(statement.setConsistencyLevel(quorum).setIdempotent(true), false);
        for (int left = result.getAvailableWithoutFetching(); left > 0; left--) {
            Row row = requireNonNull(result.one());
            ByteBuffer value = row.getBytesUnsafe(2);
            if (value != null) {
                sink.accept(cell(row, value));
            }
        }
        return result.getExecutionInfo().getPagingState();
    }

    private ResultSet fetch(BoundStatement statement, boolean failedBefore) {
        try {
            return session.execute(statement);
        } catch (FrameTooLongException e) {
            int cells = statement.getPageSize();
            if (cells == 1) {
                throw SizeLimit.exceeded();
            }
            return fetch(statement.setPageSize(cells > FEW_CELLS ? FEW_CELLS : 1), failedBefore);
        } catch (ReadFailureException e) {
            // Version 4 of the protocol gives no reason. A replica that is merely down does not fail the same way
            // twice.
            boolean unexplained = e.getReasonMap().isEmpty();
            if (unexplained && !failedBefore) {
                return fetch(statement, true);
            }
            if (unexplained || e.getReasonMap().containsValue(TOO_MANY_TOMBSTONES)) {
                throw new UnreadableException(
                        "Cassandra refuses to read the row, as it does one with too many tombstones", e);
            }
            throw new OutageException(SERVER, e);
        } catch (DriverException e) {
            throw new OutageException(SERVER, e);
        }
    }

    @Override
    public void read(Collection<StaticBuffer> rows, Collection<StaticBuffer> columns, Consumer<Cell> sink) {
        Preconditions.checkArgument(rows.size() * columns.size() <= PAGE_CELLS, "Too many cells for one query");
        execute(byColumns.bind().set(1, bytes(columns), BLOBS), rows, PAGE_CELLS, sink);
    }

    @Override
    public void read(Collection<StaticBuffer> rows, SliceQuery range, int firstPage, Consumer<Cell> sink) {
        BoundStatement statement = byRange.bind()
                .setByteBuffer(1, range.getSliceStart().asByteBuffer())
                .setByteBuffer(2, range.getSliceEnd().asByteBuffer());
        execute(statement, rows, firstPage, sink);
    }

    /** Rows with the same result here are all held by the node that will coordinate their query. */
    @Override
    public Object replicaOf(StaticBuffer row) {
        Metadata cluster = session.getMetadata();
        if (cluster.getNodes().size() > 1 && cluster.getTokenMap().isPresent()) {
            return cluster.getTokenMap().get().getReplicas(keyspace, row.asByteBuffer()).stream()
                    .filter(node -> node.getDistance() == NodeDistance.LOCAL)
                    .collect(Collectors.toSet());
        }
        return SERVER;
    }

    private void execute(BoundStatement statement, Collection<StaticBuffer> rows, int firstPage, Consumer<Cell> sink) {
        List<ByteBuffer> keys = bytes(rows);
        BoundStatement query = statement.set(0, keys, BLOBS).setRoutingKey(keys.get(0));
        AdaptiveBatchSize pageSize = new AdaptiveBatchSize(PAGE_BYTES, firstPage, PAGE_CELLS);
        ByteBuffer next = null;
        do {
            LongSummaryStatistics sizes = new LongSummaryStatistics();
            next = page(query.setPageSize(pageSize.size()).setPagingState(next), cell -> {
                sizes.accept(cell.entry().length());
                sink.accept(cell);
            });
            pageSize.follow((int) sizes.getCount(), sizes.getSum());
        } while (next != null);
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
        return new Cell(key, new StaticArrayEntry(both, valuePosition), ttl, Instant::now);
    }

    private static List<ByteBuffer> bytes(Collection<StaticBuffer> buffers) {
        List<ByteBuffer> bytes = new ArrayList<>(buffers.size());
        buffers.forEach(buffer -> bytes.add(buffer.asByteBuffer()));
        return bytes;
    }
}
