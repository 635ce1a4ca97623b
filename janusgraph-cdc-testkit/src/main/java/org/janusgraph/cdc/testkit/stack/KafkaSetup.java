package org.janusgraph.cdc.testkit.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/** Configures and launches one KRaft node. */
final class KafkaSetup {
    private final ServerFolder folder;
    private final int port = Ports.free();
    private final Path config;

    private final int securePort = Ports.free();

    KafkaSetup(Path workDir, Credentials credentials) {
        folder = new ServerFolder(workDir, "kafka");
        config = folder.render(
                "kafka.properties",
                Map.of(
                        "port",
                        port,
                        "controllerPort",
                        Ports.free(),
                        "securePort",
                        securePort,
                        "user",
                        Credentials.USER,
                        "password",
                        credentials.password(),
                        "keystore",
                        credentials.store()));
    }

    String secureBootstrapServers() {
        return Ports.HOST + ":" + securePort;
    }

    int port() {
        return port;
    }

    String bootstrapServers() {
        return Ports.HOST + ":" + port;
    }

    ChildJvm launch() {
        if (!Files.exists(folder.dir().resolve("data"))) {
            jvm("kafka.tools.StorageTool")
                    .args("format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + config)
                    .run();
        }
        return jvm("kafka.Kafka").args(config.toString()).start();
    }

    private ChildJvm.Builder jvm(String mainClass) {
        return folder.jvm(Classpaths.withLauncher("kafka"), mainClass, "768m")
                .jvmOptions(
                        "-Dorg.slf4j.simpleLogger.showDateTime=true",
                        "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS");
    }
}
