package org.janusgraph.cdc.capture.read;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import com.datastax.oss.driver.internal.core.metadata.schema.DefaultColumnMetadata;
import com.datastax.oss.driver.internal.core.metadata.schema.DefaultTableMetadata;
import com.datastax.oss.driver.internal.core.metadata.schema.parsing.DataTypeCqlNameParser;
import com.datastax.oss.driver.internal.core.type.DefaultUserDefinedType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.janusgraph.cdc.capture.read.KeyspaceRows.Column;

/** A keyspace's tables as the driver describes them, which is what the connector makes its records' schemas from. */
final class DriverTables {
    private final CqlIdentifier keyspace;
    private final InternalDriverContext driver;
    private final Map<CqlIdentifier, UserDefinedType> types = new HashMap<>();

    DriverTables(KeyspaceRows rows, CqlSession session) {
        keyspace = CqlIdentifier.fromInternal(rows.name());
        driver = (InternalDriverContext) session.getContext();
        // A type can be added only after those of its fields.
        List<Row> waiting = new ArrayList<>(rows.types());
        boolean added = true;
        while (added) {
            added = waiting.removeIf(this::tryToAdd);
        }
    }

    private boolean tryToAdd(Row type) {
        CqlIdentifier name = CqlIdentifier.fromInternal(KeyspaceRows.text(type, "type_name"));
        try {
            types.put(
                    name,
                    new DefaultUserDefinedType(
                            keyspace,
                            name,
                            false,
                            KeyspaceRows.texts(type, "field_names").stream()
                                    .map(CqlIdentifier::fromInternal)
                                    .toList(),
                            KeyspaceRows.texts(type, "field_types").stream()
                                    .map(this::parse)
                                    .toList(),
                            driver));
            return true;
        } catch (RuntimeException unknownField) {
            return false;
        }
    }

    /** Throws for a type that the driver lacks. */
    TableMetadata of(String name, UUID id, List<Column> columns) {
        CqlIdentifier table = CqlIdentifier.fromInternal(name);
        List<ColumnMetadata> partitionKey = new ArrayList<>();
        Map<ColumnMetadata, ClusteringOrder> clustering = new LinkedHashMap<>();
        Map<CqlIdentifier, ColumnMetadata> all = new LinkedHashMap<>();
        for (Column column : columns) {
            ColumnMetadata described = new DefaultColumnMetadata(
                    keyspace,
                    table,
                    CqlIdentifier.fromInternal(column.name()),
                    parse(column.type()),
                    column.kind().equals(Column.STATIC));
            all.put(described.getName(), described);
            if (column.kind().equals(Column.PARTITION_KEY)) {
                partitionKey.add(described);
            } else if (column.kind().equals(Column.CLUSTERING)) {
                clustering.put(described, column.descending() ? ClusteringOrder.DESC : ClusteringOrder.ASC);
            }
        }
        return new DefaultTableMetadata(
                keyspace, table, id, false, false, partitionKey, clustering, all, Map.of(), Map.of());
    }

    private DataType parse(String type) {
        return new DataTypeCqlNameParser().parse(keyspace, type, types, driver);
    }
}
