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
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.schema.SchemaWatcher;
import org.janusgraph.cdc.write.IndexMissingException;
import org.janusgraph.cdc.write.elasticsearch.SearchIndexView;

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

    private String withoutCdc() {
        List<String> names = new SchemaWatcher(
                        graph, state -> graph.storedSettings().backingIndexes())
                .read().indexes().stream().map(ManagedIndex::name).toList();
        return names.isEmpty() ? "none is defined yet" : names + " are defined, and not under CDC yet";
    }

    Finding indexes() {
        try (Engine engine = new Engine(graph, Retrier.none())) {
            List<String> fine = new ArrayList<>();
            List<String> broken = new ArrayList<>();
            for (ManagedIndex index : engine.schema().read().indexes()) {
                try {
                    Set<String> unmapped = engine.view(index)
                            .map(SearchIndexView::unmappedFields)
                            .orElse(Set.of());
                    if (unmapped.isEmpty()) {
                        fine.add(String.format(Locale.ROOT, "%s (%,d documents)", index.name(), engine.count(index)));
                    } else {
                        broken.add(index.name() + " has no mapping for " + unmapped);
                    }
                } catch (IndexMissingException e) {
                    broken.add(e.getMessage());
                }
            }
            return broken.isEmpty()
                    ? Finding.ok(fine.isEmpty() ? withoutCdc() : String.join(", ", fine))
                    : Finding.fail(
                            String.join("; ", broken),
                            "Run janusgraph-cdc repair. If the index is another graph's, change index.[X].index-name.");
        }
    }
}
