package org.janusgraph.cdc.capture.read;

import static java.util.Objects.requireNonNull;
import static org.janusgraph.cdc.capture.read.KeyspaceRows.text;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.primitives.Bytes;
import io.debezium.connector.cassandra.AbstractSchemaChangeListener;
import io.debezium.connector.cassandra.CassandraConnectorConfig;
import io.debezium.connector.cassandra.KeyValueSchema;
import io.debezium.connector.cassandra.KeyspaceTable;
import io.debezium.connector.cassandra.SchemaHolder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.cassandra.schema.Schema;
import org.apache.cassandra.schema.SchemaKeyspace;
import org.apache.cassandra.utils.UUIDGen;
import org.janusgraph.cdc.capture.kafka.EdgestoreRecords;
import org.janusgraph.cdc.capture.read.KeyspaceRows.Column;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connector's copy of the schema. The connector would update it on the driver's events, which come late and
 * incomplete. Here the reader asks for it, between finding that a write is in the log and reading that write.
 */
final class TableCatalog extends AbstractSchemaChangeListener {
    private static final Logger LOG = LoggerFactory.getLogger(TableCatalog.class);
    private static final Set<UUID> SCHEMA_TABLES = Streams.stream(SchemaKeyspace.metadata().tables)
            .map(table -> table.id.asUUID())
            .collect(Collectors.toSet());

    private final CqlSession session;
    /** For each keyspace with a captured table, all that decides how its mutations are read. */
    private final Map<String, List<String>> loaded = new HashMap<>();

    private Map<UUID, KeyspaceTable> captured = Map.of();
    private Set<UUID> inUncapturedKeyspaces = Set.of();

    TableCatalog(CassandraConnectorConfig config, CqlSession session) {
        super(config.getLogicalName(), config.getSourceInfoStructMaker(), new SchemaHolder());
        this.session = session;
    }

    static boolean isSchemaTable(UUID table) {
        return SCHEMA_TABLES.contains(table);
    }

    boolean isCaptured(UUID table) {
        return captured.containsKey(table);
    }

    boolean isInUncapturedKeyspace(UUID table) {
        return inUncapturedKeyspaces.contains(table);
    }

    /** Whether the connector can make records of its changes. */
    boolean hasRecordForm(UUID table) {
        return isCaptured(table) && schemaHolder.getKeyValueSchema(captured.get(table)) != null;
    }

    boolean isEdgestore(UUID table) {
        KeyspaceTable name = captured.get(table);
        KeyValueSchema form = name == null ? null : schemaHolder.getKeyValueSchema(name);
        return name != null && form != null && EdgestoreRecords.isEdgestore(name, form.keySchema());
    }

    List<KeyspaceTable> edgestores() {
        return List.copyOf(Maps.filterKeys(captured, this::isEdgestore).values());
    }

    /** Whether a serialised mutation may change a graph. */
    boolean namesAnEdgestore(byte[] mutation) {
        return captured.keySet().stream()
                .filter(this::isEdgestore)
                .anyMatch(table -> Bytes.indexOf(mutation, UUIDGen.decompose(table)) >= 0);
    }

    void refresh() {
        List<Row> all = session.execute("SELECT keyspace_name, table_name, id, cdc FROM system_schema.tables")
                .all();
        Map<UUID, KeyspaceTable> withCdc = new HashMap<>();
        for (Row table : all) {
            if (table.getBoolean("cdc")) {
                withCdc.put(table.getUuid("id"), new KeyspaceTable(keyspaceOf(table), text(table, "table_name")));
            }
        }
        Set<String> keyspaces =
                withCdc.values().stream().map(table -> table.keyspace).collect(Collectors.toSet());
        ListMultimap<String, Row> tables = Multimaps.index(all, TableCatalog::keyspaceOf);
        ListMultimap<String, Row> columns = rowsOf("columns", keyspaces);
        ListMultimap<String, Row> types = rowsOf("types", keyspaces);
        List.copyOf(Sets.difference(loaded.keySet(), keyspaces)).forEach(this::forget);
        for (String keyspace : keyspaces) {
            KeyspaceRows rows =
                    new KeyspaceRows(keyspace, tables.get(keyspace), columns.get(keyspace), types.get(keyspace));
            if (!rows.fingerprint().equals(loaded.get(keyspace))) {
                load(rows, rowsOf("dropped_columns", Set.of(keyspace)).get(keyspace));
            }
        }
        captured = withCdc;
        inUncapturedKeyspaces = all.stream()
                .filter(table -> !keyspaces.contains(keyspaceOf(table)))
                .map(table -> table.getUuid("id"))
                .collect(Collectors.toSet());
    }

    private ListMultimap<String, Row> rowsOf(String schemaTable, Set<String> keyspaces) {
        return Multimaps.index(
                session.execute(
                        "SELECT * FROM system_schema." + schemaTable + " WHERE keyspace_name IN ?",
                        List.copyOf(keyspaces)),
                TableCatalog::keyspaceOf);
    }

    private static String keyspaceOf(Row row) {
        return text(row, "keyspace_name");
    }

    private void forget(String keyspace) {
        loaded.remove(keyspace);
        Schema.instance.transform(all -> all.without(List.of(keyspace)), true);
        schemaHolder.getCdcEnabledTableMetadataSet().stream()
                .map(KeyspaceTable::new)
                .filter(table -> table.keyspace.equals(keyspace))
                .forEach(schemaHolder::removeTableSchema);
    }

    private void load(KeyspaceRows keyspace, List<Row> droppedColumns) {
        forget(keyspace.name());
        DriverTables described = new DriverTables(keyspace, session);
        for (Row table : keyspace.tables()) {
            String name = text(table, "table_name");
            try {
                if (table.getBoolean("cdc")) {
                    TableMetadata form =
                            described.of(name, requireNonNull(table.getUuid("id")), recordColumns(keyspace, name));
                    schemaHolder.addOrUpdateTableSchema(new KeyspaceTable(form), getKeyValueSchema(form));
                }
            } catch (RuntimeException e) {
                LOG.warn("The connector has no form for the table {}.{}: {}", keyspace.name(), name, e.toString());
            }
        }
        Schema.instance.transform(all -> all.withAddedOrUpdated(TableLayouts.of(keyspace, droppedColumns)), true);
        loaded.put(keyspace.name(), keyspace.fingerprint());
    }

    /** A column that somebody has added to an edgestore is left out, since its type could cost us the table. */
    private static List<Column> recordColumns(KeyspaceRows keyspace, String table) {
        List<Column> all = keyspace.columnsOf(table);
        List<Column> ours = all.stream()
                .filter(column -> EdgestoreRecords.PRIMARY_KEY.contains(column.name())
                        || column.name().equals(EdgestoreRecords.VALUE))
                .toList();
        return table.equals(EdgestoreRecords.TABLE) && ours.size() == EdgestoreRecords.PRIMARY_KEY.size() + 1
                ? ours
                : all;
    }
}
