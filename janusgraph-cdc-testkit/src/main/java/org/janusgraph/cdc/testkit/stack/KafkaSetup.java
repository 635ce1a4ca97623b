package org.janusgraph.cdc.testkit.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/** Configures and launches one KRaft node. */
final class KafkaSetup {
    private final ServerFolder folder;
    private final int port = Ports.free();
    private final Path config;

    KafkaSetup(Path workDir) {
        folder = new ServerFolder(workDir, "kafka");
        config = folder.render("kafka.properties", Map.of("port", port, "controllerPort", Ports.free()));
    }

    int port() {
        return port;
    }

    String bootstrapServers() {
        return Ports.HOST + ":" + port;
    }

    ChildJvm launch() {
        if (!Files.exists(folder.dir().resolve("data"))) {
            format();
        }
        return jvm("kafka.Kafka").args(config.toString()).start();
    }

    private void format() {
        try (ChildJvm tool = jvm("kafka.tools.StorageTool")
                .args("format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + config)
                .start()) {
            if (tool.awaitExit(Duration.ofMinutes(2)) != 0) {
                throw tool.failure("Could not format Kafka's storage");
            }
        }
    }

    private ChildJvm.Builder jvm(String mainClass) {
        return folder.jvm(Classpaths.dependencies("kafka"), mainClass, "768m")
                .jvmOptions(
                        "-Dorg.slf4j.simpleLogger.showDateTime=true",
                        "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS");
    }
}
