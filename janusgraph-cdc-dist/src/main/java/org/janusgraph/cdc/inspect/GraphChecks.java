package org.janusgraph.cdc.inspect;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.graph.GraphConnection;

/** The links that need only the graph. */
record GraphChecks(GraphConnection graph) {
    Finding managedIndexes() {
        Set<String> managed = graph.storedSettings().managedBackingIndexes();
        return managed.isEmpty()
                ? Finding.fail("no index has CDC enabled", "Set index.[X].cdc.enabled=true in the graph's properties.")
                : Finding.ok("keyspace " + graph.keyspace() + ", with CDC for index " + managed);
    }

    Finding table() {
        return graph.isCaptured()
                ? Finding.ok("edgestore has CDC on")
                : Finding.fail(
                        "edgestore has CDC off",
                        "Open the graph with storage.cql.cdc=true, or run: ALTER TABLE "
                                + CqlIdentifier.fromInternal(graph.keyspace()).asCql(true)
                                + ".edgestore WITH cdc = true");
    }

    Finding instances() {
        Map<String, Boolean> open = graph.storedSettings().openInstances();
        Set<String> others =
                new TreeSet<>(Maps.filterValues(open, patched -> !patched).keySet());
        return others.isEmpty()
                ? Finding.ok(open.size() + " open, all on the patched jars")
                : Finding.fail(
                        others + " are on the stock jars, or opened before CDC was enabled",
                        "Restart them on the patched jars. For one that is dead, run mgmt.forceCloseInstance(id).");
    }

    Finding repairs() {
        Map<String, String> needed = graph.storedSettings().repairsNeeded();
        return needed.isEmpty()
                ? Finding.ok("none needed")
                : Finding.fail("changes were lost: " + needed, "Run janusgraph-cdc repair.");
    }

    /** Until some are under CDC, it looks at all that could be. */
    Finding indexes() {
        boolean adopted = !graph.storedSettings().managedBackingIndexes().isEmpty();
        try (Engine engine = adopted ? new Engine(graph, Retrier.none()) : Engine.ofAllIndexes(graph, Retrier.none())) {
            List<String> lines = new ArrayList<>();
            boolean fine = true;
            for (IndexHealth index : IndexHealth.ofAll(engine)) {
                fine &= index.problems().isEmpty();
                lines.addAll(index.problems());
                if (index.problems().isEmpty()) {
                    lines.add(index.name() + " (" + index.state()
                            + (index.documents() == null
                                    ? ""
                                    : String.format(Locale.ROOT, ", %,d documents", index.documents()))
                            + ")");
                }
            }
            return fine
                    ? Finding.ok(
                            lines.isEmpty()
                                    ? "none is defined yet"
                                    : String.join(", ", lines) + (adopted ? "" : " are defined, and not under CDC yet"))
                    : Finding.fail(
                            String.join("; ", lines),
                            "Start the index's server, or correct index.[X].* in the graph's properties. Open or unblock the index."
                                    + " If it is missing, run janusgraph-cdc repair. If it is another graph's, change index.[X].index-name.");
        }
    }
}
