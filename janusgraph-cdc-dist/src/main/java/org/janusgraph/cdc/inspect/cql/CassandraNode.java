package org.janusgraph.cdc.inspect.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.janusgraph.cdc.patch.cql.StatementRenewal;

/** What one node says about its CDC. */
final class CassandraNode {
    private final CqlSession session;
    private final Node node;
    private final Map<String, String> settings = new HashMap<>();

    CassandraNode(CqlSession session, Node node) {
        this.session = session;
        this.node = node;
        ask("SELECT name, value FROM system_views.settings WHERE name IN"
                        + " ('cdc_enabled', 'cdc_block_writes', 'cdc_on_repair_enabled', 'cdc_raw_directory', 'cdc_total_space')")
                .forEach(row -> settings.put(row.getString(0), row.getString(1)));
    }

    boolean hasCdcOff() {
        return "false".equals(settings.get("cdc_enabled"));
    }

    /** Cassandra 4.0 has no such setting, and always does. */
    boolean blocksWrites() {
        return !"false".equals(settings.get("cdc_block_writes"));
    }

    /** Cassandra 4.1 does too, but cannot be told otherwise. */
    boolean streamsThroughCommitLog() {
        return "true".equals(settings.get("cdc_on_repair_enabled"));
    }

    boolean hasOurCapture() {
        return ask("SELECT client_options FROM system_views.clients").stream()
                .anyMatch(client -> requireNonNull(client.getMap(0, String.class, String.class))
                        .containsValue(StatementRenewal.CAPTURE_CLIENT));
    }

    /** Cassandra does not tell, so this is known only on the node's own host. */
    boolean isKnownToBeFull() {
        String space = settings.getOrDefault("cdc_total_space", "");
        String folder = settings.get("cdc_raw_directory");
        File[] files = folder != null && space.endsWith("MiB") && isThisHost() ? new File(folder).listFiles() : null;
        if (files == null) {
            return false;
        }
        LongSummaryStatistics sizes = Stream.of(files).mapToLong(File::length).summaryStatistics();
        long unread =
                Stream.of(files).filter(file -> file.getName().endsWith(".idx")).count();
        // Segments of other tables' writes fill it too, and dropping those loses nothing.
        return sizes.getSum() + sizes.getMax() > Long.parseLong(StringUtils.removeEnd(space, "MiB")) << 20
                && (blocksWrites() || unread > 2);
    }

    private boolean isThisHost() {
        InetAddress address = address().getAddress();
        try {
            return address != null
                    && (address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null);
        } catch (SocketException e) {
            return false;
        }
    }

    private InetSocketAddress address() {
        return (InetSocketAddress) node.getEndPoint().resolve();
    }

    private List<Row> ask(String query) {
        return session.execute(SimpleStatement.newInstance(query).setNode(node)).all();
    }

    @Override
    public String toString() {
        return address().getHostString();
    }
}
