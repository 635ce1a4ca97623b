package org.janusgraph.cdc.capture.node;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.janusgraph.cdc.patch.cql.StatementRenewal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renews the prepared statements of an edgestore that somebody has altered. It has to ask the node: until then,
 * Cassandra may keep no segment that would tell of the change.
 */
public final class StatementWatch implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(StatementWatch.class);
    private static final Duration INTERVAL = Duration.ofMillis(500);

    private final CqlSession session;
    private final Map<String, StatementRenewal> renewals = new HashMap<>();
    private final Map<String, Long> lastSeen = new HashMap<>();

    public StatementWatch(CqlSession session) {
        this.session = session;
    }

    @Override
    public void run() {
        while (true) {
            try {
                for (Row table : session.execute("SELECT keyspace_name, cdc, WRITETIME(cdc) FROM system_schema.tables"
                        + " WHERE table_name = 'edgestore' ALLOW FILTERING")) {
                    String keyspace = requireNonNull(table.getString(0));
                    long alteredAt = table.getLong(2);
                    // A round later, so that a renewal by another process is noted by then, and not taken for a
                    // person's.
                    if (Objects.equals(lastSeen.put(keyspace, alteredAt), alteredAt) && table.getBoolean(1)) {
                        renewalOf(keyspace).renewIfDue(alteredAt);
                    }
                }
            } catch (DriverException e) {
                LOG.debug("Cannot list the edgestores now", e);
            }
            Uninterruptibles.sleepUninterruptibly(INTERVAL);
        }
    }

    private StatementRenewal renewalOf(String keyspace) {
        return renewals.computeIfAbsent(
                keyspace, name -> new StatementRenewal(session, CqlIdentifier.fromInternal(name)));
    }
}
