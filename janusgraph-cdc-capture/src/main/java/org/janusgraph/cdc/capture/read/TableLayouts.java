package org.janusgraph.cdc.capture.read;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.cassandra.cql3.ColumnIdentifier;
import org.apache.cassandra.db.marshal.AbstractType;
import org.apache.cassandra.db.marshal.ReversedType;
import org.apache.cassandra.schema.CQLTypeParser;
import org.apache.cassandra.schema.KeyspaceParams;
import org.apache.cassandra.schema.TableId;
import org.apache.cassandra.schema.TableParams;
import org.apache.cassandra.schema.Tables;
import org.apache.cassandra.schema.Types;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A keyspace as Cassandra's reader needs it: columns, and none of the options that could name a class we lack. */
final class TableLayouts {
    private static final Logger LOG = LoggerFactory.getLogger(TableLayouts.class);

    private final String keyspace;
    private final Types types;

    private TableLayouts(KeyspaceMetadata source) {
        keyspace = source.getName().asInternal();
        Types.RawBuilder raw = Types.rawBuilder(keyspace);
        source.getUserDefinedTypes()
                .forEach((name, type) -> raw.add(
                        name.asInternal(),
                        Lists.transform(type.getFieldNames(), CqlIdentifier::asInternal),
                        Lists.transform(type.getFieldTypes(), field -> field.asCql(true, true))));
        types = raw.build();
    }

    /** With all of its tables, since one mutation can span several, and is read whole or not at all. */
    static org.apache.cassandra.schema.KeyspaceMetadata of(
            KeyspaceMetadata source, List<TableMetadata> all, List<Row> droppedColumns) {
        TableLayouts layouts = new TableLayouts(source);
        Tables.Builder tables = Tables.builder();
        for (TableMetadata table : all) {
            try {
                tables.add(layouts.of(table, droppedColumns));
            } catch (RuntimeException e) {
                LOG.warn("Cannot read the table {}.{}: {}", layouts.keyspace, table.getName(), e.toString());
            }
        }
        return org.apache.cassandra.schema.KeyspaceMetadata.create(
                layouts.keyspace, KeyspaceParams.simple(1), tables.build());
    }

    static boolean hasCdc(TableMetadata table) {
        return Objects.equals(table.getOptions().get(CqlIdentifier.fromInternal("cdc")), true);
    }

    private org.apache.cassandra.schema.TableMetadata of(TableMetadata table, List<Row> droppedColumns) {
        String name = table.getName().asInternal();
        org.apache.cassandra.schema.TableMetadata.Builder layout = org.apache.cassandra.schema.TableMetadata.builder(
                        keyspace, name, TableId.fromUUID(table.getId().orElseThrow()))
                .params(TableParams.builder().cdc(hasCdc(table)).build());
        table.getPartitionKey().forEach(column -> layout.addPartitionKeyColumn(nameOf(column), typeOf(column)));
        table.getClusteringColumns()
                .forEach((column, order) -> layout.addClusteringColumn(
                        nameOf(column),
                        order == ClusteringOrder.DESC ? ReversedType.getInstance(typeOf(column)) : typeOf(column)));
        for (ColumnMetadata column : table.getColumns().values()) {
            if (column.isStatic()) {
                layout.addStaticColumn(nameOf(column), typeOf(column));
            } else if (!table.getPrimaryKey().contains(column)) {
                layout.addRegularColumn(nameOf(column), typeOf(column));
            }
        }
        // The log can still hold writes to these.
        for (Row dropped : droppedColumns) {
            if (name.equals(dropped.getString("table_name"))) {
                layout.recordColumnDrop(
                        new org.apache.cassandra.schema.ColumnMetadata(
                                keyspace,
                                name,
                                ColumnIdentifier.getInterned(dropped.getString("column_name"), true),
                                CQLTypeParser.parse(keyspace, dropped.getString("type"), types),
                                org.apache.cassandra.schema.ColumnMetadata.NO_POSITION,
                                org.apache.cassandra.schema.ColumnMetadata.Kind.valueOf(
                                        String.valueOf(dropped.getString("kind"))
                                                .toUpperCase(Locale.ROOT)),
                                null),
                        ChronoUnit.MICROS.between(Instant.EPOCH, requireNonNull(dropped.getInstant("dropped_time"))));
            }
        }
        return layout.isCounter(table.getColumns().values().stream()
                        .anyMatch(column -> column.getType().equals(DataTypes.COUNTER)))
                .build();
    }

    private static ColumnIdentifier nameOf(ColumnMetadata column) {
        return ColumnIdentifier.getInterned(column.getName().asInternal(), true);
    }

    private AbstractType<?> typeOf(ColumnMetadata column) {
        return CQLTypeParser.parse(keyspace, column.getType().asCql(true, true), types);
    }
}
