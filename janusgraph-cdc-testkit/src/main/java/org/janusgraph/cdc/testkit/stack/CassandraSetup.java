package org.janusgraph.cdc.testkit.stack;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Configures and launches one Cassandra node with CDC on. */
final class CassandraSetup {
    private final ServerFolder folder;
    private final Layout layout;
    private final String host;
    private final int port;
    private final Path config;
    private final List<String> standard;

    /** The nodes of a cluster share their ports, and differ in their loopback address. */
    CassandraSetup(Path workDir, String name, Layout layout, int number, int port, int storagePort) {
        this.layout = layout;
        this.port = port;
        host = host(number);
        folder = new ServerFolder(workDir, name);
        config = folder.render(
                "cassandra.yaml",
                Map.of(
                        "host", host,
                        "port", port,
                        "storagePort", storagePort,
                        "seeds", String.join(",", hosts(layout)),
                        "token", number * Long.divideUnsigned(-1, layout.nodes())));
        standard = Unchecked.get(() -> Files.readAllLines(config)).stream()
                .filter(line -> layout != Layout.CASSANDRA_4 || !line.startsWith("cdc_on_repair_enabled"))
                .toList();
        use(Map.of());
        // The stock connector watches this folder, and may be up first.
        Unchecked.run(() -> Files.createDirectory(cdcRaw()));
    }

    static List<String> hosts(Layout layout) {
        return IntStream.range(0, layout.nodes()).mapToObj(CassandraSetup::host).toList();
    }

    private static String host(int number) {
        return "127.0.0." + (number + 1);
    }

    /** For the next launch, on top of the kit's cassandra.yaml. */
    void use(Map<String, String> settings) {
        List<String> lines = new ArrayList<>(standard);
        lines.removeIf(line -> settings.containsKey(StringUtils.substringBefore(line, ":")));
        settings.forEach((key, value) -> lines.add(key + ": " + value));
        Unchecked.run(() -> Files.write(config, lines));
    }

    String host() {
        return host;
    }

    Path cdcRaw() {
        return folder.dir().resolve("cdc_raw");
    }

    /** What Cassandra's classes need on JDK 17, in Debezium's JVM too. */
    static String[] moduleOptions() {
        return Stream.of(
                        "java.base/java.io",
                        "java.base/java.lang",
                        "java.base/java.lang.module",
                        "java.base/java.lang.reflect",
                        "java.base/java.math",
                        "java.base/java.net",
                        "java.base/java.nio",
                        "java.base/java.util",
                        "java.base/java.util.concurrent",
                        "java.base/java.util.concurrent.atomic",
                        "java.base/jdk.internal.loader",
                        "java.base/jdk.internal.math",
                        "java.base/jdk.internal.misc",
                        "java.base/jdk.internal.module",
                        "java.base/jdk.internal.ref",
                        "java.base/jdk.internal.reflect",
                        "java.base/sun.nio.ch",
                        "java.management.rmi/com.sun.jmx.remote.internal.rmi",
                        "java.rmi/sun.rmi.registry",
                        "java.rmi/sun.rmi.server",
                        "java.sql/java.sql",
                        "jdk.management/com.sun.management.internal")
                .map(name -> "--add-opens=" + name + "=ALL-UNNAMED")
                .toArray(String[]::new);
    }

    int port() {
        return port;
    }

    Path config() {
        return config;
    }

    ChildJvm launch() {
        boolean old = layout == Layout.CASSANDRA_4;
        String classpath = Classpaths.dependencies(old ? "cassandra4" : "cassandra");
        Path jdk = old ? Classpaths.jdk11() : Path.of(System.getProperty("java.home"));
        return folder.jvm(jdk, classpath, "org.apache.cassandra.service.CassandraDaemon", "2g")
                .jvmOptions(moduleOptions())
                .jvmOptions(
                        "-javaagent:" + memoryMeter(classpath),
                        "-Dlogback.configurationFile=" + folder.render("logback.xml", Map.of()),
                        "-Dcassandra-foreground=yes",
                        "-Dcassandra.config=" + config.toUri(),
                        "-Dcassandra.storagedir=" + folder.dir(),
                        // A lone node has nobody to wait for, at start or at shutdown.
                        "-Dcassandra.skip_wait_for_gossip_to_settle=0",
                        "-Dcassandra.ring_delay_ms=" + (layout.nodes() == 1 && layout != Layout.GROWING ? 0 : 5_000),
                        "-Dcassandra.shutdown_announce_in_ms=0")
                .start();
    }

    private static String memoryMeter(String classpath) {
        return Stream.of(classpath.split(File.pathSeparator))
                .filter(jar -> new File(jar).getName().startsWith("jamm-"))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No jamm jar on Cassandra's classpath"));
    }
}
