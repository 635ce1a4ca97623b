package org.janusgraph.cdc.testkit.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.apache.tinkerpop.gremlin.structure.util.ElementHelper;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.core.schema.Mapping;

/** The reference workload: 6 properties and 3 edges a vertex, which is 14 events and 2 documents. */
final class ReferenceGraph {
    static final int VERTICES_PER_COMMIT = 25;

    private static final List<String> WORDS = IntStream.range(0, 5_000)
            .mapToObj(i -> Long.toString(i * 7_919L + 50_000, 36))
            .toList();

    private final JanusGraph graph;
    private final int labels;
    private final boolean stringIds;
    private final Random dice = new Random(1);
    private int written;

    /** @param labels how many vertex labels there are, each with an index of its own */
    ReferenceGraph(JanusGraph graph, int labels, boolean stringIds) {
        this.graph = graph;
        this.labels = labels;
        this.stringIds = stringIds;
    }

    ReferenceGraph(JanusGraph graph) {
        this(graph, 1, false);
    }

    ReferenceGraph define() {
        return define(true);
    }

    ReferenceGraph define(boolean indexed) {
        JanusGraphManagement mgmt = graph.openManagement();
        Consumer<JanusGraphManagement.IndexBuilder> build = index -> {
            if (indexed) {
                index.buildMixedIndex("search");
            }
        };
        Map.of(
                        "name",
                        String.class,
                        "age",
                        Integer.class,
                        "bio",
                        String.class,
                        "email",
                        String.class,
                        "score",
                        Double.class,
                        "visits",
                        Integer.class,
                        "since",
                        Integer.class)
                .forEach((name, type) ->
                        mgmt.makePropertyKey(name).dataType(type).make());
        for (int i = 0; i < labels; i++) {
            build.accept(mgmt.buildIndex("people" + i, Vertex.class)
                    .addKey(mgmt.getPropertyKey("name"), Mapping.STRING.asParameter())
                    .addKey(mgmt.getPropertyKey("age"))
                    .addKey(mgmt.getPropertyKey("bio"))
                    .indexOnly(mgmt.makeVertexLabel("person" + i).make()));
        }
        build.accept(mgmt.buildIndex("friends", Edge.class)
                .addKey(mgmt.getPropertyKey("since"))
                .indexOnly(mgmt.makeEdgeLabel("knows").make()));
        mgmt.makeEdgeLabel("follows").make();
        mgmt.makeEdgeLabel("likes").make();
        mgmt.commit();
        return this;
    }

    /** Returns the new vertices' ids. */
    List<Object> write(int vertices) {
        List<Object> ids = new ArrayList<>();
        while (ids.size() < vertices) {
            List<Vertex> some =
                    Stream.generate(this::addVertex).limit(VERTICES_PER_COMMIT).toList();
            for (Vertex from : some) {
                from.addEdge("knows", some.get(dice.nextInt(some.size())), "since", 1990 + dice.nextInt(35));
                from.addEdge("follows", some.get(dice.nextInt(some.size())));
                from.addEdge("likes", some.get(dice.nextInt(some.size())));
            }
            graph.tx().commit();
            some.forEach(vertex -> ids.add(vertex.id()));
        }
        return ids;
    }

    private Vertex addVertex() {
        int n = written++;
        String label = "person" + n % labels;
        Vertex vertex =
                stringIds ? graph.addVertex(T.label, label, T.id, "user_" + n) : graph.addVertex(T.label, label);
        ElementHelper.attachProperties(
                vertex,
                "name",
                "name" + n,
                "age",
                dice.nextInt(90),
                "bio",
                words(dice, 6),
                "email",
                n + "@example.org",
                "score",
                dice.nextDouble(),
                "visits",
                0);
        return vertex;
    }

    static String words(Random dice, int count) {
        return dice.ints(count, 0, WORDS.size()).mapToObj(WORDS::get).collect(Collectors.joining(" "));
    }
}
