package org.janusgraph.cdc.patch.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.configuration.ConfigOption;
import org.janusgraph.diskstorage.cql.CQLConfigOptions;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code storage.cql.cdc} option, and the table setting behind it. */
public final class EdgestoreCapture {
    public static final ConfigOption<Boolean> CDC = new ConfigOption<>(
            CQLConfigOptions.CQL_NS,
            "cdc",
            "Switches change data capture on for the edgestore table, if it is off. False leaves the table as it is.",
            ConfigOption.Type.MASKABLE,
            false);

    private static final Logger LOG = LoggerFactory.getLogger(EdgestoreCapture.class);

    /** Debezium learns of the change about a second late, and drops the table's rows until then. */
    private static final Duration CONNECTOR_DELAY = Duration.ofSeconds(3);

    private final CqlSession session;
    private final CqlIdentifier keyspace;

    EdgestoreCapture(CQLStoreManager manager) {
        this.session = manager.getSession();
        this.keyspace = CqlIdentifier.fromCql(manager.getKeyspaceName());
    }

    /** Calling this initialises the class, and that registers the option exactly once. */
    static void register() {}

    boolean isOn() {
        if (isScylla()) {
            Row table = schemaRow("cdc", "scylla_tables", keyspace.asInternal(), Backend.EDGESTORE_NAME);
            return table != null
                    && "true"
                            .equals(requireNonNull(table.getMap("cdc", String.class, String.class))
                                    .get("enabled"));
        }
        Row table = schemaRow("cdc", "tables", keyspace.asInternal(), Backend.EDGESTORE_NAME);
        return table != null && table.getBoolean("cdc");
    }

    void switchOn() {
        if (isOn()) {
            return;
        }
        String table = keyspace.asCql(true) + "." + Backend.EDGESTORE_NAME;
        LOG.info("Switching change data capture on for {}", table);
        session.execute("ALTER TABLE " + table + " WITH cdc = " + (isScylla() ? "{'enabled': true}" : "true"));
        Uninterruptibles.sleepUninterruptibly(CONNECTOR_DELAY);
    }

    private boolean isScylla() {
        return schemaRow("table_name", "tables", "system_schema", "scylla_tables") != null;
    }

    private @Nullable Row schemaRow(String column, String from, String keyspaceName, String tableName) {
        String query =
                "SELECT " + column + " FROM system_schema." + from + " WHERE keyspace_name = ? AND table_name = ?";
        return session.execute(query, keyspaceName, tableName).one();
    }
}
