package org.janusgraph.cdc.patch.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.SyntaxError;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.configuration.ConfigOption;
import org.janusgraph.diskstorage.cql.CQLConfigOptions;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code storage.cql.cdc} option, and the table setting behind it. */
public final class EdgestoreCdc {
    public static final ConfigOption<Boolean> CDC = new ConfigOption<>(
            CQLConfigOptions.CQL_NS,
            "cdc",
            "Switches change data capture on for the edgestore table, if it is off. False leaves the table as it is.",
            ConfigOption.Type.MASKABLE,
            false);

    private static final Logger LOG = LoggerFactory.getLogger(EdgestoreCdc.class);

    /** The stock connector learns of the change about a second late, and drops the table's rows until then. */
    private static final Duration CONNECTOR_DELAY = Duration.ofSeconds(3);

    private final CqlSession session;
    private final CqlIdentifier keyspace;

    EdgestoreCdc(CQLStoreManager manager) {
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

    /** Switches CDC on if that is wanted. Whoever did it, it then sees to it that this store's writes are captured. */
    void attach(KeyColumnValueStore edgestore, boolean wanted) {
        try {
            switchOnAndPrepare(edgestore, wanted);
        } catch (InvalidQueryException | SyntaxError | UnauthorizedException e) {
            // Other servers speak CQL too. With CDC off, a graph opens wherever the stock jars open it.
            if (wanted) {
                throw e;
            }
        }
    }

    private void switchOnAndPrepare(KeyColumnValueStore edgestore, boolean wanted) {
        StatementRenewal renewal = new StatementRenewal(session, keyspace);
        EdgestoreTable table = new EdgestoreTable(session, keyspace);
        boolean scylla = isScylla();
        if (wanted && !isOn()) {
            LOG.info("Switching change data capture on for {}", table.name);
            if (scylla) {
                session.execute("ALTER TABLE " + table.name + " WITH cdc = {'enabled': true}");
            } else {
                renewal.switchOn();
            }
            if (!isOurCaptureConnected()) {
                Uninterruptibles.sleepUninterruptibly(CONNECTOR_DELAY);
            }
        }
        if (scylla) {
            return;
        }
        if (wanted) {
            renewal.renewIfDue();
        }
        EdgestoreTable.Options options = table.options();
        if (wanted || options.cdc) {
            UnsharedStatements.prepare(session, edgestore, options.alteredAt);
        }
    }

    private boolean isOurCaptureConnected() {
        try {
            return session.execute("SELECT client_options FROM system_views.clients").all().stream()
                    .anyMatch(client -> requireNonNull(client.getMap(0, String.class, String.class))
                            .containsValue(StatementRenewal.CAPTURE_CLIENT));
        } catch (DriverException noRightOrNoSuchTable) {
            return false;
        }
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
