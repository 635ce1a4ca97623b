package org.janusgraph.cdc.testkit.stack;

import java.nio.file.Path;
import java.util.Map;

/** Configures and launches Debezium's standalone Cassandra connector. */
final class DebeziumSetup {
    private final ServerFolder folder;
    private final int port = Ports.free();
    private final Path config;

    DebeziumSetup(Path workDir, CassandraSetup cassandra, KafkaSetup kafka) {
        folder = new ServerFolder(workDir, "debezium");
        folder.render("driver.conf", Map.of("cassandraPort", cassandra.port()));
        config = folder.render(
                "debezium.properties",
                Map.of(
                        "port",
                        port,
                        "cassandraConfig",
                        cassandra.config(),
                        "bootstrapServers",
                        kafka.bootstrapServers()));
    }

    int port() {
        return port;
    }

    ChildJvm launch() {
        return folder.jvm(Classpaths.withLauncher("debezium"), "org.janusgraph.cdc.testkit.server.DebeziumMain", "1g")
                .jvmOptions(CassandraSetup.moduleOptions())
                .jvmOptions(
                        "-Dlogback.configurationFile=" + folder.render("logback.xml", Map.of()),
                        // It opens tables with Cassandra's own classes, which must stay out of the node's data.
                        "-Dcassandra.storagedir=" + folder.dir())
                .args(config.toString())
                .start();
    }
}
