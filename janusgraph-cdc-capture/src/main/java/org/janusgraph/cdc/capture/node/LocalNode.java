package org.janusgraph.cdc.capture.node;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.internal.core.config.typesafe.DefaultDriverConfigLoader;
import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.cassandra.config.DataStorageSpec;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.patch.cql.StatementRenewal;

/** A connection to this node alone: another one may not have heard of a schema change that is in our log. */
public final class LocalNode implements AutoCloseable {
    private static final String ROOT = "datastax-java-driver";
    private static final String CONTACT_POINTS = "basic.contact-points";
    private static final Config DRIVER = ConfigFactory.parseString("""
            basic.request.timeout = 20 s
            basic.load-balancing-policy.class = DcInferringLoadBalancingPolicy
            advanced {
              reconnection-policy { base-delay = 200 ms, max-delay = 1 s }
              connection.init-query-timeout = 20 s
              control-connection { timeout = 20 s, schema-agreement { timeout = 0 s, warn-on-failure = false } }
              metadata.schema.enabled = false
              metadata.token-map.enabled = false
            }""");

    private final CqlSession session;
    private final CassandraYaml yaml;

    /** @throws DriverException if the node does not answer */
    public LocalNode(CaptureSettings settings, CassandraYaml yaml) {
        this.yaml = yaml;
        Config users = usersDriverSettings(settings);
        HostAndPort node = HostAndPort.fromString(
                users.hasPath(CONTACT_POINTS)
                        ? users.getStringList(CONTACT_POINTS).get(0)
                        : yaml.address());
        @SuppressWarnings("AddressSelection") // Cassandra listens on the first address of its name.
        InetSocketAddress address = new InetSocketAddress(node.getHost(), node.getPortOrDefault(9042));
        Config driver = users.withoutPath(CONTACT_POINTS)
                .withFallback(DRIVER)
                .withFallback(ConfigFactory.defaultReference().getConfig(ROOT));
        try {
            session = CqlSession.builder()
                    .withConfigLoader(new DefaultDriverConfigLoader(() -> driver, false))
                    .withApplicationName(StatementRenewal.CAPTURE_CLIENT)
                    .addContactPoint(address)
                    .withNodeDistanceEvaluator((other, datacenter) ->
                            other.getEndPoint().resolve().equals(address) ? null : NodeDistance.IGNORED)
                    .build();
        } catch (AllNodesFailedException e) {
            if (Iterables.any(Iterables.concat(e.getAllErrors().values()), AuthenticationException.class::isInstance)) {
                throw new CdcConfigurationException("Cassandra turned capture away. Give its credentials in "
                        + CaptureSettings.DRIVER_CONFIG + ".");
            }
            throw e;
        }
    }

    private static Config usersDriverSettings(CaptureSettings settings) {
        try {
            return settings.path(CaptureSettings.DRIVER_CONFIG)
                    .map(file -> ConfigFactory.parseFile(
                                    file.toFile(), ConfigParseOptions.defaults().setAllowMissing(false))
                            .resolve()
                            .getConfig(ROOT))
                    .orElse(ConfigFactory.empty());
        } catch (ConfigException e) {
            // Its message can quote a password.
            throw new CdcConfigurationException("Cannot read the section %s of %s: %s at %s"
                    .formatted(
                            ROOT,
                            CaptureSettings.DRIVER_CONFIG,
                            e.getClass().getSimpleName(),
                            e.origin() == null
                                    ? settings.text(CaptureSettings.DRIVER_CONFIG)
                                    : e.origin().description()));
        }
    }

    public CqlSession session() {
        return session;
    }

    public boolean hasCdcOn() {
        return Boolean.parseBoolean(setting("cdc_enabled"));
    }

    /** The file has the last word, since in a container the folder may be mounted elsewhere. */
    public Path cdcRaw() {
        Path folder = yaml.cdcRaw().orElseGet(() -> Path.of(setting("cdc_raw_directory")));
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new CdcConfigurationException(
                    folder
                            + " is not a folder that this user can write to. Check cdc_raw_directory in cassandra.yaml, and run as Cassandra's user.");
        }
        return folder.toAbsolutePath().normalize();
    }

    /** The node works its default out from the size of its disk. */
    public long cdcRawLimitBytes() {
        return new DataStorageSpec.LongBytesBound(setting("cdc_total_space")).toBytes();
    }

    private String setting(String name) {
        Row row = session.execute("SELECT value FROM system_views.settings WHERE name = ?", name)
                .one();
        if (row == null) {
            throw new CdcConfigurationException(
                    "Cassandra has no setting " + name + ". Capture needs Cassandra 4.1 or 5.0.");
        }
        return String.valueOf(row.getString(0));
    }

    @Override
    public void close() {
        session.close();
    }
}
