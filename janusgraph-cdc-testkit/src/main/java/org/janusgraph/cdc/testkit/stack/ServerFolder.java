package org.janusgraph.cdc.testkit.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** Where one server keeps its configuration and data. Its log lies next to it. */
final class ServerFolder {
    private final Path dir;

    ServerFolder(Path workDir, String name) {
        dir = workDir.resolve(name);
        if (Files.exists(dir)) {
            throw new IllegalStateException(dir + " is left from an earlier stack. Delete it, or use another folder.");
        }
        Unchecked.run(() -> Files.createDirectories(dir));
    }

    Path dir() {
        return dir;
    }

    /** Writes the resource of that name into the folder, filling in {@code {{dir}}} and the given placeholders. */
    Path render(String resource, Map<String, Object> values) {
        return Unchecked.get(() -> {
            try (InputStream in = Objects.requireNonNull(ServerFolder.class.getResourceAsStream(resource), resource)) {
                String text = new String(in.readAllBytes(), UTF_8).replace("{{dir}}", dir.toString());
                for (Map.Entry<String, Object> value : values.entrySet()) {
                    text = text.replace(
                            "{{" + value.getKey() + "}}", value.getValue().toString());
                }
                return Files.writeString(dir.resolve(resource), text);
            }
        });
    }

    Path log() {
        return Path.of(dir + ".log");
    }

    ChildJvm.Builder jvm(String classpath, String mainClass, String heap) {
        return jvm(Path.of(System.getProperty("java.home")), classpath, mainClass, heap);
    }

    ChildJvm.Builder jvm(Path jdk, String classpath, String mainClass, String heap) {
        return ChildJvm.java(jdk, classpath, mainClass, log())
                .jvmOptions(
                        "-Xms" + heap,
                        "-Xmx" + heap,
                        // On few cores, a concurrent collector takes time from the other servers.
                        "-XX:+UseParallelGC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Djava.net.preferIPv4Stack=true",
                        // A killed JVM leaves its unpacked native libraries behind.
                        "-Djava.io.tmpdir=" + dir);
    }
}
