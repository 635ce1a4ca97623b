package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tarball and its files, as an operator really has them. */
class DistributionIT extends Scenario {
    @Test
    void runsFromAnOddPathThroughASymlinkOnFilesAsWindowsSavesThem(@TempDir Path dir) throws IOException {
        Path home = Files.createDirectory(dir.resolve("opt with space"));
        Tarball.unpackInto(home);
        String link = Files.createSymbolicLink(dir.resolve("jcdc"), Path.of("opt with space/bin/janusgraph-cdc"))
                .toString();
        for (String command :
                List.of("run", "verify", "repair", "backfill", "dead-letters", "doctor", "status", "feed", "capture")) {
            assertThat(ChildJvm.command(List.of(link, command, "--help"), dir.resolve(command + ".help"))
                            .run())
                    .startsWith("Usage: janusgraph-cdc " + command);
            assertThat(ChildJvm.command(List.of(link, command, "--version"), dir.resolve(command + ".version"))
                            .run())
                    .matches("janusgraph-cdc \\d.*\n");
        }

        openWithSchema(Mode.CDC_ONLY);
        addVertex("name", "Ada");
        Map<String, Object> graphSettings = new LinkedHashMap<>(Map.of("storage.cql.keyspace", fixture.keyspace()));
        graphSettings.putAll(fixture.settings(Mode.CDC_ONLY));
        graphSettings.remove("storage.cql.internal.string-configuration");
        graphSettings.put("index.search.cdc.enabled", "TRUE");
        Path conf = Files.createDirectory(dir.resolve("conf"));
        save(conf.resolve("graph.properties"), graphSettings);
        save(
                conf.resolve("cdc.properties"),
                Map.of(
                        "cdc.graph-config",
                        "../r\u00e9glages/graph.properties",
                        "cdc.bootstrap-servers",
                        stack.bootstrapServers() + ", " + stack.bootstrapServers(),
                        "cdc.topics",
                        fixture.topic() + ", ",
                        "cdc.group-id",
                        fixture.groupId(),
                        "cdc.consumer.enable.auto.commit",
                        "FALSE"));
        // The shell makes the name, since this JVM's own locale may be unable to.
        String script =
                "cd \"$1\" && name=$(printf 'r\\303\\251glages') && mv conf \"$name\" && cd / && exec \"$0\" run \"$1/$name/cdc.properties\"";
        ChildJvm worker = closeLater(ChildJvm.command(List.of("sh", "-c", script, link, dir.toString()), newLog())
                .environment("LC_ALL", "C")
                .start());

        awaitOutput(worker, "of keyspace " + fixture.keyspace());
        assertIndexEqualsGraph();
        worker.kill();
        ChildJvm.command(List.of("sh", "-c", "rm -r \"$0\"/r*glages", dir.toString()), newLog())
                .run();
    }

    private static void save(Path file, Map<String, ?> settings) throws IOException {
        Files.writeString(
                file,
                "\uFEFF" + Joiner.on("  \r\n").withKeyValueSeparator(" = ").join(settings) + " \r\n");
    }
}
