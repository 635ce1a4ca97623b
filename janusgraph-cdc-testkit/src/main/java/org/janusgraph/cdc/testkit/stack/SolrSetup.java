package org.janusgraph.cdc.testkit.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.solr.client.solrj.impl.HttpSolrClient;

/** Configures and launches one Solr, with a core for each of the random workload's indexes. */
final class SolrSetup {
    private static final List<String> CORES =
            List.of("vertices", "people", "edges", "simpleEdges", "properties", "notes");

    private final ServerFolder folder;
    private final int port = Ports.free();

    SolrSetup(Path workDir) {
        folder = new ServerFolder(workDir, "solr");
        Unchecked.run(() -> {
            Files.writeString(folder.dir().resolve("solr.xml"), "<solr/>");
            for (String core : CORES) {
                Path conf = Files.createDirectories(folder.dir().resolve(core).resolve("conf"));
                Files.createFile(conf.resolveSibling("core.properties"));
                for (String file : List.of("solrconfig.xml", "schema.xml")) {
                    Files.move(folder.render(file, Map.of()), conf.resolve(file));
                }
            }
        });
    }

    int port() {
        return port;
    }

    ChildJvm launch() {
        return folder.jvm(Classpaths.withLauncher("solr"), "org.janusgraph.cdc.testkit.server.SolrMain", "768m")
                .jvmOptions("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
                .args(folder.dir().toString(), Integer.toString(port))
                .start();
    }

    boolean isReady() {
        return CORES.stream()
                .allMatch(core ->
                        Http.get(port, "/solr/" + core + "/select?q=*:*").statusCode() == 200);
    }

    /** A core has its index's name and no prefix, so graphs take turns. */
    static void clear(int port) {
        CORES.forEach(core -> Unchecked.run(() -> {
            try (HttpSolrClient client =
                    new HttpSolrClient.Builder("http://" + Ports.HOST + ":" + port + "/solr/" + core).build()) {
                client.deleteByQuery("*:*");
                client.commit();
            }
        }));
    }
}
