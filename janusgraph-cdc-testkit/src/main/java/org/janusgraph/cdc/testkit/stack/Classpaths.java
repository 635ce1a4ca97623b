package org.janusgraph.cdc.testkit.stack;

import com.google.common.base.Preconditions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds what the Maven build left in the checkout. */
public final class Classpaths {
    private static final Path OWN_CLASSES = Unchecked.get(() -> Path.of(
            Classpaths.class.getProtectionDomain().getCodeSource().getLocation().toURI()));

    // Both the jar and the classes folder lie directly in target/.
    private static final Path MODULE = OWN_CLASSES.resolve("../..").normalize();

    private Classpaths() {}

    /** The released JanusGraph jars and the kit's classes, to run a main class of the kit without our patches. */
    public static String stockJanusGraph() {
        return OWN_CLASSES + File.pathSeparator + dependencies("stock-janusgraph");
    }

    /** This JVM's classpath: the patched jars, the worker and the kit. */
    public static String current() {
        return System.getProperty("java.class.path");
    }

    /** The unpacked distribution, with {@code bin/} and {@code lib/}. */
    public static Path distribution() {
        return built(MODULE.resolveSibling("janusgraph-cdc-dist/target/janusgraph-cdc"));
    }

    /** The checkout. */
    public static Path root() {
        return MODULE.resolve("..").normalize();
    }

    public static Path jdk11() {
        String home = System.getenv("JAVA11_HOME");
        Preconditions.checkState(home != null, "Set JAVA11_HOME to a JDK 11.");
        return Path.of(home);
    }

    /** The jars of a module under {@code servers/}. */
    public static String dependencies(String server) {
        Path file = built(target(server).resolve("classpath.txt"));
        return Unchecked.get(() -> Files.readString(file)).strip();
    }

    /** The same, for a module that has a main class of its own. */
    static String withLauncher(String server) {
        return built(target(server).resolve("classes")) + File.pathSeparator + dependencies(server);
    }

    private static Path target(String server) {
        return MODULE.resolve("servers").resolve(server).resolve("target");
    }

    private static Path built(Path path) {
        if (!Files.exists(path)) {
            throw new IllegalStateException(path + " is missing. Run `mvn -DskipTests package` in the project's root.");
        }
        return path;
    }
}
