package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.PhotoApplication;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tarball's own docs/setup.md. Only addresses, paths and names are filled in. */
class SetupIT extends Scenario {
    /** More than two segments of commit log, so that one of them holds nothing else. */
    private static final int PHOTOS = 350;

    private Path home;
    private String page;

    @BeforeEach
    void unpackAndStartCapture(@TempDir Path dir) throws IOException {
        home = Files.createDirectory(dir.resolve("janusgraph-cdc"));
        Tarball.unpackInto(home);
        page = Files.readString(home.resolve("docs/setup.md"));
        Path cdcRaw = stack.nodes().get(0).cdcRaw();
        Path yaml = cdcRaw.resolveSibling("cassandra.yaml");
        assertThat(Files.readAllLines(yaml))
                .containsAll(block("cdc_enabled")
                        .replace("/var/lib/cassandra/cdc_raw", "'" + cdcRaw + "'")
                        .replaceAll(" *#.*", "")
                        .lines()
                        .toList());

        write(
                "capture.properties",
                block("cassandra.config").replace("/etc/cassandra/cassandra.yaml", yaml.toString()) + "http.port="
                        + stack.capture().port());
        write("cdc.properties", block("cdc.graph-config").replace(".janusgraph.", "." + fixture.keyspace() + "."));
        stack.capture().stop();
        awaitOutput(janusgraphCdc("capture", "capture.properties"), "Capturing");
    }

    @Test
    @Tag("core")
    void newGraph() throws IOException {
        ChildJvm application = open(
                patchedJars(),
                "storage.cql.cdc=true",
                "index.search.cdc.enabled=true",
                "index.search.cdc.synchronous=false");
        commit(application, PHOTOS);
        awaitPhotosInKafka();

        janusgraphCdc("run", "cdc.properties");

        assertChainIsWhole(application);
    }

    @Test
    @Tag("slow")
    void existingGraphThatTheStockJarsWrote() throws IOException {
        ChildJvm stock = open(Classpaths.stockJanusGraph());
        commit(stock, 5);
        stack.search().request("POST", fixture.esIndex("photos") + "/_refresh", null);
        stack.search().request("POST", fixture.esIndex("photos") + "/_delete_by_query?q=*", null);
        ChildJvm patched = open(patchedJars(), "storage.cql.cdc=true", "index.search.cdc.enabled=true");
        // In a rolling restart, the other instances go on writing.
        commit(stock, PHOTOS);
        close(stock);
        awaitPhotosInKafka();

        janusgraphCdc("run", "cdc.properties");
        outputOf(0, janusgraphCdc("repair", "cdc.properties"));

        assertChainIsWhole(patched);
    }

    private void awaitPhotosInKafka() {
        eventually(() -> assertThat(new RawTopic(fixture)
                        .read(fixture.topic()).stream()
                                .filter(record -> record.value().length > 200_000)
                                .count())
                .isEqualTo(PHOTOS));
    }

    private void assertChainIsWhole(ChildJvm application) {
        outputOf(0, janusgraphCdc("doctor", "cdc.properties"));
        close(application);
        Oracle.awaitIndexEqualsGraph(fixture.open(Mode.CDC_OFF), fixture, PATIENCE);
    }

    /** The stock classpath with two jars swapped, as for JanusGraph Server. */
    private String patchedJars() throws IOException {
        List<String> jars = new ArrayList<>(Splitter.on(File.pathSeparator).splitToList(Classpaths.stockJanusGraph()));
        jars.removeIf(jar -> jar.matches(".*/janusgraph-(core|cql)-1\\.1\\.0\\.jar"));
        try (Stream<Path> lib = Files.list(home.resolve("lib"))) {
            lib.map(Path::toString).filter(jar -> jar.contains("-patches-")).forEach(jars::add);
        }
        return String.join(File.pathSeparator, jars);
    }

    private ChildJvm open(String classpath, String... cdcSettings) throws IOException {
        assertThat(cdcSettings).allMatch(page::contains);
        StringBuilder settings = new StringBuilder();
        Map<String, Object> all = fixture.settings(Mode.CDC_OFF);
        for (String key : List.of(
                "storage.backend",
                "storage.hostname",
                "storage.port",
                "storage.cql.keyspace",
                "index.search.backend",
                "index.search.hostname",
                "index.search.index-name")) {
            settings.append(key + "=" + all.get(key) + "\n");
        }
        Path file = write("janusgraph.properties", settings + String.join("\n", cdcSettings));
        ChildJvm application = closeLater(ChildJvm.java(classpath, PhotoApplication.class.getName(), newLog())
                .jvmOptions("-XX:TieredStopAtLevel=1")
                .args(file.toString())
                .start());
        awaitOutput(application, "Open\n");
        return application;
    }

    private static void commit(ChildJvm application, int photos) {
        application.type(Integer.toString(photos));
        awaitOutput(application, "Committed " + photos);
    }

    private static void close(ChildJvm application) {
        application.type("");
        outputOf(0, application);
    }

    private ChildJvm janusgraphCdc(String command, String file) {
        List<String> line = List.of(
                home.resolve("bin/janusgraph-cdc").toString(),
                command,
                home.resolve(file).toString());
        return closeLater(ChildJvm.command(line, newLog())
                .environment("JANUSGRAPH_CDC_STATE", home.resolve("state").toString())
                .start());
    }

    /** The page's block of settings that begins with that key. */
    private String block(String firstKey) {
        return firstKey
                + StringUtils.substringBetween(page, "\n" + firstKey, "```")
                        .replace("kafka:9092", stack.bootstrapServers());
    }

    private Path write(String file, String text) throws IOException {
        return Files.writeString(home.resolve(file), text);
    }
}
