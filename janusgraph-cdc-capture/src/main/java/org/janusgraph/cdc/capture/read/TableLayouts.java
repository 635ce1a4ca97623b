package org.janusgraph.cdc.capture.read;

import static java.util.Objects.requireNonNull;
import static org.janusgraph.cdc.capture.read.KeyspaceRows.text;
import static org.janusgraph.cdc.capture.read.KeyspaceRows.texts;

import com.datastax.oss.driver.api.core.cql.Row;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.cassandra.cql3.ColumnIdentifier;
import org.apache.cassandra.db.marshal.AbstractType;
import org.apache.cassandra.db.marshal.ReversedType;
import org.apache.cassandra.schema.CQLTypeParser;
import org.apache.cassandra.schema.ColumnMetadata;
import org.apache.cassandra.schema.KeyspaceMetadata;
import org.apache.cassandra.schema.KeyspaceParams;
import org.apache.cassandra.schema.TableId;
import org.apache.cassandra.schema.TableMetadata;
import org.apache.cassandra.schema.TableParams;
import org.apache.cassandra.schema.Tables;
import org.apache.cassandra.schema.Types;
import org.janusgraph.cdc.capture.read.KeyspaceRows.Column;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A keyspace as Cassandra's reader needs it: columns, and none of the options that could name a class we lack. */
final class TableLayouts {
    private static final Logger LOG = LoggerFactory.getLogger(TableLayouts.class);

    private final String keyspace;
    private final Types types;

    private TableLayouts(KeyspaceRows rows) {
        keyspace = rows.name();
        types = typesOf(rows);
    }

    private static Types typesOf(KeyspaceRows rows) {
        try {
            Types.RawBuilder raw = Types.rawBuilder(rows.name());
            rows.types()
                    .forEach(type ->
                            raw.add(text(type, "type_name"), texts(type, "field_names"), texts(type, "field_types")));
            return raw.build();
        } catch (RuntimeException e) {
            LOG.warn("Cannot read the types of {}: {}", rows.name(), e.toString());
            return Types.none();
        }
    }

    /** With all of its tables, since one mutation can span several, and is read whole or not at all. */
    static KeyspaceMetadata of(KeyspaceRows rows, List<Row> droppedColumns) {
        TableLayouts layouts = new TableLayouts(rows);
        Tables.Builder tables = Tables.builder();
        for (Row table : rows.tables()) {
            String name = text(table, "table_name");
            try {
                tables.add(layouts.of(table, rows.columnsOf(name), droppedColumns));
            } catch (RuntimeException | AssertionError e) {
                LOG.warn("Cannot read the table {}.{}: {}", layouts.keyspace, name, e.toString());
            }
        }
        return KeyspaceMetadata.create(layouts.keyspace, KeyspaceParams.simple(1), tables.build());
    }

    private TableMetadata of(Row table, List<Column> columns, List<Row> droppedColumns) {
        String name = text(table, "table_name");
        TableMetadata.Builder layout = TableMetadata.builder(keyspace, name, TableId.fromUUID(table.getUuid("id")))
                .params(TableParams.builder().cdc(table.getBoolean("cdc")).build());
        for (Column column : columns) {
            ColumnIdentifier id = ColumnIdentifier.getInterned(column.name(), true);
            AbstractType<?> type = CQLTypeParser.parse(keyspace, column.type(), types);
            switch (column.kind()) {
                case Column.PARTITION_KEY -> layout.addPartitionKeyColumn(id, type);
                case Column.CLUSTERING ->
                    layout.addClusteringColumn(id, column.descending() ? ReversedType.getInstance(type) : type);
                case Column.STATIC -> layout.addStaticColumn(id, type);
                default -> layout.addRegularColumn(id, type);
            }
        }
        // The log can still hold writes to these.
        for (Row dropped : droppedColumns) {
            if (name.equals(dropped.getString("table_name"))) {
                layout.recordColumnDrop(
                        new ColumnMetadata(
                                keyspace,
                                name,
                                ColumnIdentifier.getInterned(text(dropped, "column_name"), true),
                                CQLTypeParser.parse(keyspace, text(dropped, "type"), types),
                                ColumnMetadata.NO_POSITION,
                                Column.STATIC.equals(dropped.getString("kind"))
                                        ? ColumnMetadata.Kind.STATIC
                                        : ColumnMetadata.Kind.REGULAR,
                                null),
                        ChronoUnit.MICROS.between(Instant.EPOCH, requireNonNull(dropped.getInstant("dropped_time"))));
            }
        }
        return layout.isCounter(
                        columns.stream().anyMatch(column -> column.type().equals("counter")))
                .build();
    }
}
