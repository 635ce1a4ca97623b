package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example as a project of its own, on the installed artifacts. */
@Tag("slow")
class ExampleIT extends Scenario {
    @Test
    void buildsOutsideTheCheckoutAndRunsOnJava11And17(@TempDir Path dir) throws IOException {
        org.apache.commons.io.FileUtils.copyDirectory(
                Classpaths.root().resolve("examples/embedded-worker").toFile(), dir.toFile());
        ChildJvm.command(
                        List.of(
                                "mvn",
                                "-B",
                                "-f",
                                dir.toString(),
                                "-Dmaven.repo.local=" + System.getProperty("localRepository"),
                                "compile",
                                "dependency:copy-dependencies"),
                        newLog())
                .run();

        ListMultimap<String, String> jarsByClass = ArrayListMultimap.create();
        for (File jar : dir.resolve("target/dependency").toFile().listFiles((folder, name) -> name.endsWith(".jar"))) {
            try (ZipFile zip = new ZipFile(jar)) {
                zip.stream()
                        .map(ZipEntry::getName)
                        .filter(name -> name.endsWith(".class")
                                && !name.startsWith("META-INF/")
                                && !name.equals("module-info.class"))
                        .forEach(name -> jarsByClass.put(name, jar.getName()));
            }
        }
        assertThat(jarsByClass.asMap().values().stream()
                        .filter(jars -> jars.size() > 1)
                        .flatMap(Collection::stream)
                        .distinct())
                .as("stock JanusGraph has this pair too")
                .allMatch(jar -> jar.startsWith("commons-logging-") || jar.startsWith("jcl-over-slf4j-"));

        String properties =
                fixture.writeGraphProperties(Mode.CDC_ONLY, Map.of()).toString();
        int books = 0;
        for (Path jdk : List.of(Classpaths.jdk11(), Path.of(System.getProperty("java.home")))) {
            assertThat(ChildJvm.java(
                                    jdk,
                                    dir + "/target/classes:" + dir + "/target/dependency/*",
                                    "example.Books",
                                    newLog())
                            .args(properties, stack.bootstrapServers(), fixture.topic())
                            .run())
                    .contains("Maintaining index [search]", "Books about the sea: " + ++books)
                    .doesNotContain(" ERROR ");
        }
    }
}
