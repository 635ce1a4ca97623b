package org.janusgraph.cdc.testkit.stack;

import com.google.common.collect.Iterables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/** Configures and launches either connector beside one node. */
final class CaptureSetup {
    private final ServerFolder folder;
    private final int port = Ports.free();
    private final Path cdcRaw;
    private final Map<String, Object> values;
    private Connector connector;
    private Map<String, String> overrides = Map.of();

    CaptureSetup(Path workDir, String name, Connector connector, CassandraSetup cassandra, KafkaSetup kafka) {
        this.connector = connector;
        folder = new ServerFolder(workDir, name);
        folder.render("driver.conf", Map.of("cassandraPort", cassandra.port()));
        cdcRaw = cassandra.cdcRaw();
        values = Map.of(
                "port", port, "cassandraConfig", cassandra.config(), "bootstrapServers", kafka.bootstrapServers());
    }

    int port() {
        return port;
    }

    Connector connector() {
        return connector;
    }

    /** For the next launch. */
    void use(Connector next, Map<String, String> settings) {
        if (next != connector) {
            // Ours would take the segments that the other one removes for losses.
            Unchecked.run(() -> Files.deleteIfExists(Path.of(cdcRaw + "_capture", "segments.json")));
        }
        connector = next;
        overrides = settings;
    }

    ChildJvm launch() {
        Path config = folder.render(connector == Connector.OURS ? "capture.properties" : "debezium.properties", values);
        Unchecked.run(() -> Files.write(
                config, Iterables.transform(overrides.entrySet(), Object::toString), StandardOpenOption.APPEND));
        if (connector == Connector.OURS) {
            return Commands.janusgraphCdc(folder.log(), "capture", config.toString())
                    .start();
        }
        return folder.jvm(Classpaths.withLauncher("debezium"), "org.janusgraph.cdc.testkit.server.DebeziumMain", "1g")
                .jvmOptions(CassandraSetup.moduleOptions())
                .jvmOptions(
                        "-Dlogback.configurationFile=" + folder.render("logback.xml", Map.of()),
                        // It opens tables with Cassandra's own classes, which must stay out of the node's data.
                        "-Dcassandra.storagedir=" + folder.dir())
                .args(config.toString())
                .start();
    }

    /** The stock one opens its port last of all, and ours first. */
    boolean isReady() {
        return connector == Connector.STOCK || Http.get(port, "/metrics").body().contains("capture_records");
    }
}
