package org.janusgraph.cdc.capture.read;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.util.concurrent.Futures;
import io.debezium.connector.base.ChangeEventQueue;
import io.debezium.connector.cassandra.Cassandra5CommitLogReadHandlerImpl;
import io.debezium.connector.cassandra.Cassandra5TypeProvider;
import io.debezium.connector.cassandra.CassandraConnectorConfig;
import io.debezium.connector.cassandra.CassandraConnectorContext;
import io.debezium.connector.cassandra.CassandraSchemaFactory;
import io.debezium.connector.cassandra.CassandraSchemaFactory.CellData.ColumnType;
import io.debezium.connector.cassandra.DefaultCassandraConnectorContext;
import io.debezium.connector.cassandra.Event;
import io.debezium.connector.cassandra.Filters;
import io.debezium.connector.cassandra.KeyValueSchema;
import io.debezium.connector.cassandra.KeyspaceTable;
import io.debezium.connector.cassandra.OffsetPosition;
import io.debezium.connector.cassandra.OffsetWriter;
import io.debezium.connector.cassandra.RecordMaker;
import io.debezium.connector.cassandra.SchemaHolder;
import io.debezium.connector.cassandra.metrics.CassandraStreamingMetrics;
import io.debezium.connector.cassandra.transforms.CassandraTypeDeserializer;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.db.commitlog.CommitLogReadHandler;
import org.janusgraph.cdc.patch.core.Signal;

/** The released connector's parts that turn mutations into records, given our schema and no offsets of their own. */
public final class ConnectorContext extends DefaultCassandraConnectorContext {
    final TableCatalog tables;
    private final ChangeEventQueue<Event> queue;

    public ConnectorContext(CassandraConnectorConfig config, CqlSession session, ChangeEventQueue<Event> queue) {
        super(config);
        this.queue = queue;
        Cassandra5TypeProvider types = new Cassandra5TypeProvider();
        CassandraTypeDeserializer.init(
                types.deserializers(),
                config.getDecimalMode(),
                config.getVarIntMode(),
                types.baseTypeForReversedType());
        tables = new TableCatalog(config, session);
    }

    @Override
    public List<ChangeEventQueue<Event>> getQueues() {
        return List.of(queue);
    }

    /** Its public wrapper would hide every read error from us. */
    CommitLogReadHandler newHandler() {
        try {
            Constructor<Cassandra5CommitLogReadHandlerImpl> hidden =
                    Cassandra5CommitLogReadHandlerImpl.class.getDeclaredConstructor(
                            CassandraConnectorContext.class, CassandraStreamingMetrics.class);
            hidden.setAccessible(true);
            return hidden.newInstance(this, new CassandraStreamingMetrics(this));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The edgestores that have CDC on now. */
    public List<KeyspaceTable> edgestores() {
        tables.refresh();
        return tables.edgestores();
    }

    /** Queues a notice for the workers of those graphs. It bypasses the commit log, which may be what is broken. */
    public void queueLoss(List<KeyspaceTable> edgestores, String reason) {
        CassandraSchemaFactory factory = CassandraSchemaFactory.get();
        CassandraSchemaFactory.RowData row = factory.rowData();
        row.addCell(factory.cellData("key", ByteBuffer.wrap(Signal.row(0)), null, ColumnType.PARTITION));
        row.addCell(
                factory.cellData("column1", ByteBuffer.wrap(Signal.LOSS.column(reason)), null, ColumnType.CLUSTERING));
        RecordMaker maker = new RecordMaker(false, new Filters(List.of()), getCassandraConnectorConfig());
        edgestores.forEach(table -> {
            KeyValueSchema schema = getSchemaHolder().getKeyValueSchema(table);
            maker.delete(
                    DatabaseDescriptor.getClusterName(),
                    OffsetPosition.defaultOffsetPosition(),
                    table,
                    false,
                    Instant.now(),
                    row,
                    schema.keySchema(),
                    schema.valueSchema(),
                    false,
                    queue::enqueue);
        });
    }

    @Override
    public SchemaHolder getSchemaHolder() {
        return tables.getSchemaHolder();
    }

    /** The connector's offsets would skip the rest of a mutation after its first row. The ledger takes their place. */
    @Override
    public OffsetWriter getOffsetWriter() {
        return new OffsetWriter() {
            @Override
            public boolean isOffsetProcessed(String table, String offset, boolean snapshot) {
                return false;
            }

            @Override
            public Future<?> markOffset(String table, String offset, boolean snapshot) {
                return flush();
            }

            @Override
            public Future<?> flush() {
                return Futures.immediateVoidFuture();
            }

            @Override
            public void close() {}
        };
    }
}
