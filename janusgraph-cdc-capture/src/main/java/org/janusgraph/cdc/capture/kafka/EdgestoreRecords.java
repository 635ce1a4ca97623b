package org.janusgraph.cdc.capture.kafka;

import com.google.common.collect.Lists;
import io.debezium.connector.cassandra.CassandraSchemaFactory;
import io.debezium.connector.cassandra.CassandraSchemaFactory.CellData;
import io.debezium.connector.cassandra.CassandraSchemaFactory.RowData;
import io.debezium.connector.cassandra.ChangeRecord;
import io.debezium.connector.cassandra.KeyspaceTable;
import io.debezium.connector.cassandra.Record;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.janusgraph.cdc.patch.core.Signal;
import org.jspecify.annotations.Nullable;

/** What capture knows about the records of a graph's edgestore. */
public final class EdgestoreRecords {
    public static final String TABLE = "edgestore";
    public static final List<String> PRIMARY_KEY = List.of("key", "column1");
    public static final String VALUE = "value";

    /** It holds the ids that a value begins with. */
    private static final int VALUE_START_BYTES = 4_096;

    private EdgestoreRecords() {}

    /** The name alone could be anybody's. */
    public static boolean isEdgestore(KeyspaceTable table, Schema key) {
        return table.table.equals(TABLE)
                && Lists.transform(key.fields(), Field::name).equals(PRIMARY_KEY)
                && key.fields().stream().allMatch(field -> field.schema().type() == Schema.Type.BYTES);
    }

    static byte[] row(Record record) {
        return Utils.toArray((ByteBuffer) record.getRowData().getPrimary().get(0).value);
    }

    /** Of a record's body. Empty if it writes none. */
    static ByteBuffer value(@Nullable Struct body) {
        Struct cell = body == null ? null : body.getStruct("after").getStruct(VALUE);
        return cell != null && cell.get(CellData.CELL_VALUE_KEY) instanceof ByteBuffer value
                ? value
                : ByteBuffer.allocate(0);
    }

    /** The signal that takes the place of a record with too large a value. The worker reads that from the graph anyway. */
    static Record standIn(Record record) {
        List<CellData> primary = record.getRowData().getPrimary();
        byte[] column = Signal.OVERSIZED.column(Utils.toArray((ByteBuffer) primary.get(1).value));
        ByteBuffer value = value(record.buildValue());
        byte[] start = Utils.toArray(value, Math.min(value.remaining(), VALUE_START_BYTES));
        CassandraSchemaFactory factory = CassandraSchemaFactory.get();
        RowData row = factory.rowData();
        row.addCell(primary.get(0));
        row.addCell(
                factory.cellData(PRIMARY_KEY.get(1), ByteBuffer.wrap(column), null, CellData.ColumnType.CLUSTERING));
        row.addCell(factory.cellData(VALUE, ByteBuffer.wrap(start), null, CellData.ColumnType.REGULAR));
        return new ChangeRecord(
                record.getSource(), row, record.getKeySchema(), record.getValueSchema(), record.getOp(), false);
    }
}
