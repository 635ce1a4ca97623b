package org.janusgraph.cdc.patch.core;

import java.net.URL;
import java.util.List;
import java.util.stream.Collectors;
import org.janusgraph.core.JanusGraphConfigurationException;
import org.janusgraph.graphdb.database.IndexSerializer;

/** Refuses a classpath on which the order of the jars would decide whether the hooks run. */
public final class PatchedJars {
    private PatchedJars() {}

    public static void requireNoStockJars() {
        requireNoStockJar("janusgraph-core", "org/janusgraph/core/JanusGraphFactory", "core/CoreHooks");
        requireNoStockJar("janusgraph-cql", "org/janusgraph/diskstorage/cql/CQLStoreManager", "cql/CqlHooks");
        // A fat jar keeps one copy of each class, and it may be the stock one.
        if (!WovenField.class.isAssignableFrom(IndexSerializer.class)) {
            throw stockJarFound("janusgraph-core", "a merged jar");
        }
    }

    private static void requireNoStockJar(String artifact, String sharedClass, String patchClass) {
        List<URL> patched = copies("org/janusgraph/cdc/patch/" + patchClass);
        List<URL> all = copies(sharedClass);
        if (!patched.isEmpty() && all.size() > patched.size()) {
            throw stockJarFound(artifact, all.toString());
        }
    }

    private static List<URL> copies(String className) {
        return PatchedJars.class
                .getClassLoader()
                .resources(className + ".class")
                .collect(Collectors.toList());
    }

    private static JanusGraphConfigurationException stockJarFound(String artifact, String where) {
        return new JanusGraphConfigurationException(String.format(
                "Both %1$s and %1$s-patches are on the classpath. Remove the stock %1$s jar; with Maven, import"
                        + " janusgraph-cdc-bom and drop the dependency on %1$s. Found in: %2$s",
                artifact, where));
    }
}
