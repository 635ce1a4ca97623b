package org.janusgraph.cdc.testkit.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Configures and launches one Elasticsearch node. */
final class ElasticsearchSetup {
    private final ServerFolder folder;
    private final int port = Ports.free();

    ElasticsearchSetup(Path workDir) {
        folder = new ServerFolder(workDir, "elasticsearch");
        folder.render("elasticsearch.yml", Map.of("port", port, "transportPort", Ports.free()));
        folder.render("log4j2.properties", Map.of());
        Unchecked.run(() -> Files.createDirectory(folder.dir().resolve("modules")));
    }

    int port() {
        return port;
    }

    ChildJvm launch() {
        String mainClass = "org.janusgraph.cdc.testkit.server.ElasticsearchMain";
        return folder.jvm(Classpaths.withLauncher("elasticsearch"), mainClass, "1500m")
                // The Log4j of this release would otherwise evaluate lookups in logged values.
                .jvmOptions("-Dlog4j2.formatMsgNoLookups=true", "-Dlog4j2.disable.jmx=true")
                .args(folder.dir().toString())
                .start();
    }
}
