package org.janusgraph.cdc.capture.read;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverExecutionException;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.debezium.connector.cassandra.AbstractSchemaChangeListener;
import io.debezium.connector.cassandra.CassandraConnectorConfig;
import io.debezium.connector.cassandra.KeyspaceTable;
import io.debezium.connector.cassandra.SchemaHolder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.cassandra.schema.Schema;
import org.apache.cassandra.schema.TableId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connector's copy of the schema. The connector would update it on the driver's events, which come late and
 * incomplete. Here the reader asks for it, between finding that a write is in the log and reading that write.
 */
final class TableCatalog extends AbstractSchemaChangeListener {
    private static final Logger LOG = LoggerFactory.getLogger(TableCatalog.class);

    private final CqlSession session;
    /** For each keyspace with a captured table, all that decides how its mutations are read. */
    private Map<String, List<String>> loaded = Map.of();

    private Set<UUID> capturedIds = Set.of();

    TableCatalog(CassandraConnectorConfig config, CqlSession session) {
        super(config.getLogicalName(), config.getSourceInfoStructMaker(), new SchemaHolder());
        this.session = session;
    }

    boolean isCaptured(TableId table) {
        return capturedIds.contains(table.asUUID());
    }

    void refresh() {
        List<Row> tables = session.execute("SELECT keyspace_name, table_name, id, cdc FROM system_schema.tables")
                .all();
        Map<String, List<String>> current = new HashMap<>();
        Set<UUID> ids = new HashSet<>();
        for (Row table : tables) {
            if (table.getBoolean("cdc")) {
                current.put(table.getString(0), new ArrayList<>());
                ids.add(table.getUuid("id"));
            }
        }
        Iterable<Row> columns = session.execute(
                "SELECT keyspace_name, table_name, column_name, type FROM system_schema.columns WHERE keyspace_name IN ?",
                List.copyOf(current.keySet()));
        for (Row row : Iterables.concat(tables, columns)) {
            current.getOrDefault(row.getString(0), new ArrayList<>()).add(row.getFormattedContents());
        }
        if (!current.equals(loaded)) {
            Metadata cluster = fetchDefinitions();
            for (String keyspace : Sets.union(current.keySet(), loaded.keySet())) {
                if (!Objects.equals(current.get(keyspace), loaded.get(keyspace))) {
                    forget(keyspace);
                    cluster.getKeyspace(CqlIdentifier.fromInternal(keyspace)).ifPresent(this::load);
                }
            }
        }
        loaded = current;
        capturedIds = ids;
    }

    private Metadata fetchDefinitions() {
        try {
            return session.refreshSchema();
        } catch (IllegalStateException closing) {
            // This call passes on a dying connection's complaint as it is.
            throw new DriverExecutionException(closing);
        }
    }

    private void forget(String keyspace) {
        Schema.instance.transform(all -> all.without(List.of(keyspace)), true);
        schemaHolder.getCdcEnabledTableMetadataSet().stream()
                .map(KeyspaceTable::new)
                .filter(table -> table.keyspace.equals(keyspace))
                .forEach(schemaHolder::removeTableSchema);
    }

    private void load(KeyspaceMetadata keyspace) {
        List<Row> dropped = session.execute(
                        "SELECT * FROM system_schema.dropped_columns WHERE keyspace_name = ?",
                        keyspace.getName().asInternal())
                .all();
        List<TableMetadata> readable = new ArrayList<>();
        for (TableMetadata table : keyspace.getTables().values()) {
            try {
                if (TableLayouts.hasCdc(table)) {
                    schemaHolder.addOrUpdateTableSchema(new KeyspaceTable(table), getKeyValueSchema(table));
                }
                readable.add(table);
            } catch (RuntimeException e) {
                // Left out, its writes are reported as lost. The connector would skip them in silence.
                LOG.warn("The connector has no form for the table {}: {}", new KeyspaceTable(table), e.toString());
            }
        }
        Schema.instance.transform(all -> all.withAddedOrUpdated(TableLayouts.of(keyspace, readable, dropped)), true);
    }
}
