package org.janusgraph.cdc.testkit.simulation;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.patch.core.Marker;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.database.StandardJanusGraph;

/**
 * Random commits as a real, patched graph made them, cell by cell, and what the oracle expects after them. It has a
 * start, and two different endings from there. So a run can play one ending, restore a backup, and play the other, in
 * which the same ids stand for other keys and elements.
 */
final class History {
    static final String KEY_OF_ENDING = "late";

    private static final int COMMITS_PER_PART = 12;

    record Commit(List<Cells.Write> cells, List<RecordingIndex.Update> indexUpdates) {}

    /** @param idClaims the blocks of ids that its commits draw on */
    record Part(List<Cells.Write> idClaims, List<Commit> commits, Oracle.Expectation expectation) {}

    /** With the schema, and no data. */
    final Cells empty;

    final Configuration settings;
    final Part start;
    final Part ending;
    final Part otherEnding;

    private final boolean dual;
    private final Random random;
    private final List<Cells.Write> written = new ArrayList<>();

    History(long seed) {
        dual = seed % 2 == 1;
        random = new Random(seed);
        Cells cells = new Cells();
        try (StandardJanusGraph graph = open(cells)) {
            RandomWorkload.defineSchema(graph);
            settings = graph.getConfiguration().getConfiguration();
        }
        empty = cells.copy();
        start = record(cells, "early", n -> n);
        ending = record(cells.copy(), KEY_OF_ENDING, n -> n);
        otherEnding = record(cells, "other", n -> "text " + n);
    }

    private StandardJanusGraph open(Cells cells) {
        CellsManager.OPENING.set(new CellsManager(cells, () -> {}, this::keep));
        try {
            return (StandardJanusGraph) JanusGraphFactory.build()
                    .set("storage.backend", CellsManager.class.getName())
                    .set("ids.authority.wait-time", 1)
                    .set("ids.placement", FixedPlacement.class.getName())
                    .set("index.search.backend", RecordingIndex.class.getName())
                    .set("index.search.cdc.enabled", true)
                    .set("index.search.cdc.synchronous", dual)
                    .open();
        } finally {
            CellsManager.OPENING.remove();
        }
    }

    /** Markers with nothing beside them follow a commit that was slow on this machine. A run adds its own. */
    private synchronized void keep(List<Cells.Write> writes) {
        if (!writes.stream().allMatch(write -> Marker.isMarker(write.column()))) {
            writes.stream()
                    .filter(write -> Set.of(Backend.EDGESTORE_NAME, Backend.INDEXSTORE_NAME)
                            .contains(write.table()))
                    .forEach(written::add);
        }
    }

    /** Halfway through, an index gains a key, and a new index is built on it. */
    private Part record(Cells cells, String newKey, IntFunction<Object> values) {
        try (StandardJanusGraph graph = open(cells)) {
            List<Commit> commits = new ArrayList<>();
            RandomWorkload workload = new RandomWorkload(graph, random.nextLong());
            for (int i = 0; i < COMMITS_PER_PART; i++) {
                commits.add(commitOf(workload::commit));
                if (i == COMMITS_PER_PART / 2) {
                    commits.add(
                            commitOf(() -> addKey(graph, newKey, values.apply(0).getClass())));
                }
                String key = i >= COMMITS_PER_PART / 2 && random.nextBoolean() ? newKey : "age";
                commits.add(commitOf(() -> changeAnOldVertex(graph, key, key.equals(newKey) ? values : n -> n)));
            }
            return new Part(
                    cells.contentOf(GraphDatabaseConfiguration.IDS_STORE_NAME.getDefaultValue()),
                    commits,
                    Oracle.expectation(graph));
        }
    }

    private static void addKey(JanusGraph graph, String name, Class<?> type) {
        JanusGraphManagement mgmt = graph.openManagement();
        PropertyKey key = mgmt.makePropertyKey(name).dataType(type).make();
        mgmt.addIndexKey(mgmt.getGraphIndex("vertices"), key);
        mgmt.buildIndex(name + "Index", Vertex.class).addKey(key).buildMixedIndex("search");
        mgmt.commit();
    }

    /** One of the first few, so that workers often meet on one document. */
    private void changeAnOldVertex(JanusGraph graph, String key, IntFunction<Object> values) {
        List<Vertex> first = Lists.newArrayList(Iterators.limit(graph.vertices(), 2));
        if (!first.isEmpty()) {
            Vertex vertex = first.get(random.nextInt(first.size()));
            if (random.nextInt(3) == 0) {
                vertex.property(key).remove();
            } else {
                vertex.property(key, values.apply(random.nextInt(3)));
            }
        }
        graph.tx().commit();
    }

    private Commit commitOf(Runnable transaction) {
        take();
        RecordingIndex.SENT.remove();
        transaction.run();
        return new Commit(take(), RecordingIndex.SENT.get());
    }

    private synchronized List<Cells.Write> take() {
        List<Cells.Write> sorted = written.stream()
                .sorted(Comparator.comparing(Cells.Write::table).thenComparing(Cells.Write::row))
                .toList();
        written.clear();
        return sorted;
    }
}
