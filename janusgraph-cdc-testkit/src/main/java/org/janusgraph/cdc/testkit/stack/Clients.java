package org.janusgraph.cdc.testkit.stack;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.jspecify.annotations.Nullable;

/** The stack's shared clients. Each connects on first use, and reconnects quickly after an outage. */
final class Clients implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final int cassandraPort;
    private final String bootstrapServers;
    private @Nullable CqlSession cql;
    private @Nullable Admin admin;

    Clients(int cassandraPort, String bootstrapServers) {
        this.cassandraPort = cassandraPort;
        this.bootstrapServers = bootstrapServers;
    }

    synchronized CqlSession cql() {
        if (cql == null) {
            cql = CqlSession.builder()
                    .addContactPoint(Ports.address(cassandraPort))
                    .withLocalDatacenter("datacenter1")
                    .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                            // With it, every schema statement waits for a refresh.
                            .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, TIMEOUT)
                            .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, TIMEOUT)
                            .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, TIMEOUT)
                            .withDuration(DefaultDriverOption.RECONNECTION_BASE_DELAY, Duration.ofMillis(200))
                            .withDuration(DefaultDriverOption.RECONNECTION_MAX_DELAY, Duration.ofMillis(500))
                            .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                            .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                            .build())
                    .build();
        }
        return cql;
    }

    synchronized Admin admin() {
        if (admin == null) {
            admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers));
        }
        return admin;
    }

    @Override
    public synchronized void close() {
        if (cql != null) {
            cql.close();
        }
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
