package org.janusgraph.cdc.testkit.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Configures and launches one node of Elasticsearch or OpenSearch. */
final class ElasticsearchSetup {
    private final ServerFolder folder;
    private final int port = Ports.free();

    private final Layout layout;

    ElasticsearchSetup(Path workDir, Layout layout) {
        this.layout = layout;
        folder = new ServerFolder(workDir, "elasticsearch");
        folder.render("elasticsearch.yml", Map.of("port", port, "transportPort", Ports.free()));
        folder.render("log4j2.properties", Map.of());
        Unchecked.run(() -> Files.createDirectory(folder.dir().resolve("modules")));
    }

    int port() {
        return port;
    }

    ChildJvm launch() {
        return switch (layout) {
            case OPENSEARCH -> launch("opensearch", "OpenSearchMain", folder.dir());
            case ELASTICSEARCH_8 -> launch("elasticsearch8", "ContainerMain", port);
            default -> launch("elasticsearch", "ElasticsearchMain", folder.dir());
        };
    }

    private ChildJvm launch(String module, String mainClass, Object argument) {
        return folder.jvm(Classpaths.withLauncher(module), "org.janusgraph.cdc.testkit.server." + mainClass, "1500m")
                // The Log4j of this release would otherwise evaluate lookups in logged values.
                .jvmOptions("-Dlog4j2.formatMsgNoLookups=true", "-Dlog4j2.disable.jmx=true")
                .args(argument.toString())
                .start();
    }
}
