package org.janusgraph.cdc.capture.read;

import com.datastax.oss.driver.api.core.DriverExecutionException;
import java.util.ArrayList;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import java.util.HashMap;
import java.util.HashSet;
import com.google.common.collect.Iterables;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import com.google.common.collect.Sets;
import java.util.UUID;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.debezium.connector.cassandra.AbstractSchemaChangeListener;
import io.debezium.connector.cassandra.CassandraConnectorConfig;
import io.debezium.connector.cassandra.KeyspaceTable;
import io.debezium.connector.cassandra.SchemaHolder;
import org.apache.cassandra.cql3.statements.schema.CreateTableStatement;
import org.apache.cassandra.schema.KeyspaceParams;
import org.apache.cassandra.schema.Schema;
import org.apache.cassandra.schema.TableId;
import org.apache.cassandra.schema.Tables;
/**
 * The connector's copy of the schema. The connector would update it on the driver's events, which come late and
 * incomplete. Here the reader asks for it, between finding that a write is in the log and reading that write.
 */
final class TableCatalog extends AbstractSchemaChangeListener {
    private static final Logger LOG = LoggerFactory.getLogger(TableCatalog.class);
    private static final CqlIdentifier CDC = CqlIdentifier.fromInternal("cdc");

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
        List<Row> tables = session.execute("SELECT keyspace_name, table_name, id, cdc FROM system_schema.tables").all();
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

    /** With its other tables too, since one mutation can span several, and is read whole or not at all. */
    private void load(KeyspaceMetadata keyspace) {
        String name = keyspace.getName().asInternal();
        Tables.Builder tables = Tables.builder();
        for (TableMetadata table : keyspace.getTables().values()) {
            try {
                org.apache.cassandra.schema.TableMetadata parsed = CreateTableStatement.parse(table.describe(false), name)
                        .id(TableId.fromUUID(table.getId().orElseThrow()))
                        .build();
                if (Boolean.TRUE.equals(table.getOptions().get(CDC))) {
                    schemaHolder.addOrUpdateTableSchema(new KeyspaceTable(table), getKeyValueSchema(table));
                }
                tables.add(parsed);
            } catch (RuntimeException e) {
                LOG.warn("The connector cannot read the table {}.{}: {}", name, table.getName(), e.toString());
            }
        }
        org.apache.cassandra.schema.KeyspaceMetadata copy =
                org.apache.cassandra.schema.KeyspaceMetadata.create(name, KeyspaceParams.simple(1), tables.build());
        Schema.instance.transform(all -> all.withAddedOrUpdated(copy), true);
    }
}
