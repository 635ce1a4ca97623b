package org.janusgraph.cdc.patch.core;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.janusgraph.diskstorage.configuration.BasicConfiguration;
import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;
import org.janusgraph.diskstorage.configuration.backend.KCVSConfiguration;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.jspecify.annotations.Nullable;

/** Tells the open instances that write markers from those that do not. The format is in docs/configuration.md. */
public final class PatchedInstances {
    private static final String PREFIX = "cdc.instances.";

    private PatchedInstances() {}

    /** An entry repeats its instance's start time, so it does not vouch for a later one of the same id. */
    static void register(StandardJanusGraph graph) {
        KCVSConfiguration stored = graph.getBackend().getGlobalSystemConfig();
        ReadConfiguration now = stored.asReadConfiguration();
        for (String key : now.getKeys(PREFIX)) {
            if (startOf(key.substring(PREFIX.length()), now) == null) {
                stored.remove(key);
            }
        }
        String id = graph.getConfiguration().getUniqueGraphId();
        stored.set(PREFIX + id, String.valueOf(startOf(id, now)));
    }

    /** For each open instance, whether it is one. */
    public static Map<String, Boolean> amongOpen(ReadConfiguration stored) {
        Set<String> open = new BasicConfiguration(
                        GraphDatabaseConfiguration.ROOT_NS, stored, BasicConfiguration.Restriction.NONE)
                .getContainedNamespaces(GraphDatabaseConfiguration.REGISTRATION_NS);
        return Maps.toMap(
                open, id -> String.valueOf(startOf(id, stored)).equals(stored.get(PREFIX + id, String.class)));
    }

    private static @Nullable Instant startOf(String id, ReadConfiguration stored) {
        return stored.get(ConfigElement.getPath(GraphDatabaseConfiguration.REGISTRATION_TIME, id), Instant.class);
    }
}
