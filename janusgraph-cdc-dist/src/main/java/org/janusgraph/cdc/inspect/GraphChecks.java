package org.janusgraph.cdc.inspect;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.SystemEnvironment;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Indexing;

/** The links that need only the graph. */
record GraphChecks(GraphConnection graph) {
    Finding managedIndexes() {
        Set<String> managed = graph.storedSettings().managedBackingIndexes();
        return managed.isEmpty()
                ? Finding.fail("no index has CDC enabled", "Set index.[X].cdc.enabled=true in the graph's properties.")
                : Finding.ok("keyspace " + graph.graph().name() + ", with CDC for index " + managed);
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
        try (Indexing indexing = adopted
                ? Indexing.ofManagedIndexes(graph, Retrier.none(SystemEnvironment.INSTANCE))
                : Indexing.ofAllIndexes(graph, Retrier.none(SystemEnvironment.INSTANCE))) {
            List<String> lines = new ArrayList<>();
            boolean fine = true;
            for (IndexHealth index : IndexHealth.ofAll(indexing)) {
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
