package org.janusgraph.cdc.testkit.bench;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.schema.JanusGraphManagement;

/** The backlogs that the benchmark drains. */
enum Workload {
    REFERENCE(reference(100_000)),
    /** Ten times the reference. */
    LARGE(reference(1_000_000)),
    HOT(graph -> {
        List<Object> ids = new ReferenceGraph(graph).define().write(100);
        return () -> update(graph, ids, 1_000, "age");
    }),
    UNINDEXED(graph -> {
        List<Object> ids = new ReferenceGraph(graph).define().write(10_000);
        return () -> update(graph, ids, 10, "visits");
    }),
    DELETES(graph -> {
        List<Object> ids = new ReferenceGraph(graph).define().write(25_000);
        return () -> inCommits(graph, ids.subList(0, 22_500), Vertex::remove);
    }),
    HUB_ADD(hub(100)),
    /** A vertex with a million edges, for the scans. */
    HUGE_HUB(hub(1_000)),
    HUB_REMOVE(graph -> {
        Object hub = addHub(graph, new ReferenceGraph(graph).define().write(1_000), 100);
        return () -> inCommits(graph, List.of(hub), Vertex::remove);
    }),
    WIDE(documents(4_000, 100, 1)),
    BIG(documents(6_000, 1, 17_000)),
    /** Three times as many, so that a JVM's start weighs less. The benchmark itself needs a 12 GB heap for them. */
    MANY_BIG(documents(18_000, 1, 17_000)),
    REPLICAS(reference(25_000)),
    TEN_INDEXES(graph -> writer(new ReferenceGraph(graph, 9, false), 25_000)),
    STRING_IDS(graph -> writer(new ReferenceGraph(graph, 1, true), 25_000)),
    WRAPPED(reference(25_000)),
    DUAL(reference(25_000)),
    LUCENE(reference(25_000));

    /** Defines the schema and writes what is indexed before the clock starts. Returns what writes the backlog. */
    interface Script {
        Runnable prepare(JanusGraph graph);
    }

    @SuppressWarnings("ImmutableEnumChecker") // The scripts hold no state.
    final Script script;

    Workload(Script script) {
        this.script = script;
    }

    Mode mode() {
        return this == DUAL ? Mode.DUAL : Mode.CDC_ONLY;
    }

    Map<String, Object> graphSettings(Path luceneDirectory) {
        return switch (this) {
            case STRING_IDS -> Map.of("graph.set-vertex-id", true, "graph.allow-custom-vid-types", true);
            case LUCENE -> Map.of("index.search.backend", "lucene", "index.search.directory", luceneDirectory);
            default -> Map.of();
        };
    }

    /** How often each event is in the topic. The two update workloads repeat theirs to outweigh a JVM's start. */
    int copies() {
        return switch (this) {
            case REPLICAS -> 3;
            case HOT -> 20;
            case UNINDEXED -> 5;
            default -> 1;
        };
    }

    private static Script reference(int vertices) {
        return graph -> writer(new ReferenceGraph(graph), vertices);
    }

    private static Runnable writer(ReferenceGraph reference, int vertices) {
        reference.define();
        return () -> reference.write(vertices);
    }

    private static Script documents(int count, int fields, int wordsPerField) {
        return graph -> {
            JanusGraphManagement mgmt = graph.openManagement();
            JanusGraphManagement.IndexBuilder index = mgmt.buildIndex("documents", Vertex.class);
            for (int i = 0; i < fields; i++) {
                index.addKey(
                        mgmt.makePropertyKey("field" + i).dataType(String.class).make());
            }
            index.buildMixedIndex("search");
            mgmt.commit();
            return () -> {
                Random dice = new Random(1);
                for (int n = 1; n <= count; n++) {
                    Vertex vertex = graph.addVertex();
                    IntStream.range(0, fields)
                            .forEach(i -> vertex.property("field" + i, ReferenceGraph.words(dice, wordsPerField)));
                    if (n % 10 == 0) {
                        graph.tx().commit();
                    }
                }
            };
        };
    }

    private static void update(JanusGraph graph, List<Object> ids, int rounds, String key) {
        IntStream.rangeClosed(1, rounds)
                .forEach(round -> inCommits(graph, ids, vertex -> vertex.property(key, 100 + round)));
    }

    private static Script hub(int edgesPerSpoke) {
        return graph -> {
            List<Object> spokes = new ReferenceGraph(graph).define().write(1_000);
            return () -> addHub(graph, spokes, edgesPerSpoke);
        };
    }

    private static Object addHub(JanusGraph graph, List<Object> spokes, int edgesPerSpoke) {
        Object hub = graph.addVertex().id();
        graph.tx().commit();
        for (List<Object> some : Lists.partition(spokes, 10_000 / edgesPerSpoke)) {
            inCommits(graph, some, spoke -> {
                Vertex from = graph.vertices(hub).next();
                IntStream.range(0, edgesPerSpoke).forEach(i -> from.addEdge("knows", spoke, "since", i));
            });
        }
        return hub;
    }

    private static void inCommits(JanusGraph graph, List<Object> ids, Consumer<Vertex> change) {
        for (List<Object> some : Lists.partition(ids, 100)) {
            graph.vertices(some.toArray()).forEachRemaining(change);
            graph.tx().commit();
        }
    }
}
