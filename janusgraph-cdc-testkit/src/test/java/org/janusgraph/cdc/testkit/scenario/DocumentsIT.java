package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterators;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversalSource;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Element;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.apache.tinkerpop.gremlin.structure.VertexProperty;
import org.janusgraph.cdc.CdcElementChange;
import org.janusgraph.cdc.MixedIndexUpdateApplier;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphTransaction;
import org.janusgraph.core.JanusGraphVertexProperty;
import org.janusgraph.core.attribute.Geoshape;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.core.schema.Mapping;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The worker's documents are those of a synchronous write. */
class DocumentsIT extends Scenario {
    private record Field(String name, Mapping mapping, Object first, Object second) {}

    private static final List<Field> FIELDS = List.of(
            new Field("text", Mapping.TEXT, "Größe \"x\"\n\\ \uD83D\uDE00", "two words"),
            new Field("string", Mapping.STRING, "a", ""),
            new Field("both", Mapping.TEXTSTRING, "a b", "c"),
            new Field("byte", Mapping.DEFAULT, (byte) -1, (byte) 2),
            new Field("short", Mapping.DEFAULT, (short) 300, (short) 2),
            new Field("int", Mapping.DEFAULT, Integer.MIN_VALUE, 2),
            new Field("long", Mapping.DEFAULT, Long.MAX_VALUE, 2L),
            new Field("float", Mapping.DEFAULT, 0.1f, 2f),
            new Field("double", Mapping.DEFAULT, 1e-300, 2d),
            new Field("boolean", Mapping.DEFAULT, true, false),
            new Field("date", Mapping.DEFAULT, Date.from(Instant.EPOCH), Date.from(Instant.ofEpochMilli(-1))),
            new Field("instant", Mapping.DEFAULT, Instant.ofEpochSecond(1_700_000_000, 123_000_000), Instant.EPOCH),
            new Field("uuid", Mapping.DEFAULT, new UUID(1, 2), new UUID(3, 4)),
            new Field("point", Mapping.DEFAULT, Geoshape.point(37.9, 23.7), Geoshape.point(-1, 2)),
            new Field("box", Mapping.BKD, Geoshape.box(1, 2, 3, 4), Geoshape.point(5, 6)),
            new Field(
                    "circle",
                    Mapping.BKD,
                    Geoshape.circle(10, 10, 5),
                    Geoshape.line(List.of(new double[] {1, 2}, new double[] {3, 4}))),
            new Field("tree", Mapping.PREFIX_TREE, Geoshape.point(1, 2), Geoshape.point(3, 4)));

    @Test
    @Tag("core")
    void everyTypeMappingAndCardinalityMatchesASynchronousTwin() {
        String twin = fixture.indexName() + "_twin";
        graph = fixture.open(
                Mode.CDC_ONLY,
                Map.of(
                        "index.twin.backend",
                        "elasticsearch",
                        "index.twin.hostname",
                        fixture.settings(Mode.CDC_OFF).get("index.search.hostname"),
                        "index.twin.index-name",
                        twin));
        manage(mgmt -> {
            for (Field field : FIELDS) {
                for (Cardinality cardinality : Cardinality.values()) {
                    mgmt.makePropertyKey(field.name + " " + cardinality)
                            .dataType(field.first instanceof Geoshape ? Geoshape.class : field.first.getClass())
                            .cardinality(cardinality)
                            .make();
                }
            }
            for (String backing : List.of("search", "twin")) {
                buildIndex(mgmt, backing, Vertex.class, Cardinality.values());
                buildIndex(mgmt, backing, Edge.class, Cardinality.SINGLE);
                buildIndex(mgmt, backing, JanusGraphVertexProperty.class, Cardinality.SINGLE);
            }
        });
        embedWorker();

        Vertex vertex = graph.addVertex();
        Edge edge = vertex.addEdge("self", vertex);
        VertexProperty<Integer> property = vertex.property("plain", 1);
        for (Field field : FIELDS) {
            List.<Element>of(vertex, edge, property)
                    .forEach(element -> element.property(field.name + " SINGLE", field.first));
            for (Object value : List.of(field.first, field.second, field.first)) {
                vertex.property(field.name + " SET", value);
                vertex.property(field.name + " LIST", value);
            }
        }
        graph.tx().commit();
        fixture.awaitConsumed(PATIENCE);

        for (String kind : List.of("vertex", "edge", "janusgraphvertexproperty")) {
            Map<String, JsonNode> ours = stack.search().documents(fixture.esIndex("search" + kind));
            assertThat(ours).hasSize(1);
            assertThat(comparable(ours)).isEqualTo(comparable(stack.search().documents(twin + "_twin" + kind)));
        }
    }

    private static void buildIndex(
            JanusGraphManagement mgmt, String backing, Class<? extends Element> kind, Cardinality... cardinalities) {
        JanusGraphManagement.IndexBuilder index = mgmt.buildIndex(backing + kind.getSimpleName(), kind);
        for (Field field : FIELDS) {
            for (Cardinality cardinality : cardinalities) {
                // This version of Elasticsearch takes one BKD shape per field.
                if (cardinality == Cardinality.SINGLE || field.mapping != Mapping.BKD) {
                    index.addKey(mgmt.getPropertyKey(field.name + " " + cardinality), field.mapping.asParameter());
                }
            }
        }
        index.buildMixedIndex(backing);
    }

    /** The order of a field's values is the one freedom. */
    private static Map<String, Object> comparable(Map<String, JsonNode> documents) {
        Map<String, Object> fields = new TreeMap<>();
        documents.forEach((id, source) -> source.properties()
                .forEach(field -> fields.put(
                        id + "/" + field.getKey(),
                        field.getKey().contains("SINGLE") ? field.getValue() : HashMultiset.create(field.getValue()))));
        return fields;
    }

    @Test
    void customIdsWorkAndCanBeReusedUnderAnotherLabel() {
        openWithSchema(
                Mode.CDC_ONLY,
                Map.of(
                        "graph.set-vertex-id",
                        true,
                        "graph.allow-custom-vid-types",
                        true,
                        "metrics.enabled",
                        true,
                        "cache.db-cache",
                        true));
        manage(mgmt -> {
            mgmt.makeVertexLabel("dog").make();
            mgmt.buildIndex("cats", Vertex.class)
                    .addKey(key(mgmt, "lives", Integer.class))
                    .indexOnly(mgmt.makeVertexLabel("cat").make())
                    .buildMixedIndex("search");
        });
        embedWorker();
        // Seven characters make the one String key that is as long as a Long's.
        List<Object> ids = List.of(
                "a",
                "7 chars",
                "q\"\\/{}%+",
                ((StandardJanusGraph) graph).getIDManager().toVertexId(5));
        List<Vertex> cats = ids.stream()
                .<Vertex>map(id -> graph.addVertex(T.id, id, T.label, "cat", "name", "cat " + id, "lives", 9))
                .toList();
        cats.forEach(from ->
                cats.forEach(to -> List.of("knows", "met").forEach(label -> from.addEdge(label, to, "weight", 1.0))));
        graph.tx().commit();
        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("links"))).hasSize(32);

        ids.forEach(id -> change(id, Vertex::remove));
        ids.forEach(id -> addVertex(T.id, id, T.label, "dog", "lives", 1));
        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("*"))).isEmpty();
    }

    @Test
    void partitionedVerticesKeepOneDocumentAndTheirEdgesOwnIds() {
        openWithSchema(Mode.CDC_ONLY, Map.of("ids.num-partitions", 8));
        manage(mgmt -> mgmt.makeVertexLabel("hub").partition().make());
        embedWorker();
        Object hub = addVertex(T.label, "hub", "name", "hub");
        for (int i = 0; i < 12; i++) {
            Object other = addVertex(T.label, i % 4 == 0 ? "hub" : "vertex", "age", i);
            change(hub, vertex -> {
                Vertex spoke = graph.vertices(other).next();
                vertex.addEdge("knows", spoke, "weight", 1.0);
                vertex.addEdge("met", spoke, "weight", 2.0);
                spoke.addEdge("knows", vertex, "weight", 3.0);
            });
        }
        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("links"))).hasSize(36);

        change(hub, Vertex::remove);
        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("links"))).isEmpty();
    }

    @Test
    void ghostGetsItsDocumentOnlyOnceItExists() {
        openWithSchema(Mode.CDC_ONLY);
        Object id = addVertex("name", "Ada");
        ByteBuffer row = ((StandardJanusGraph) graph).getIDManager().getKey(id).asByteBuffer();
        String table = fixture.keyspace() + ".edgestore";
        ByteBuffer existence = stack.cql()
                .execute("SELECT value FROM " + table + " WHERE key = ? AND column1 = 0x02", row)
                .one()
                .getByteBuffer(0);
        stack.cql().execute("DELETE FROM " + table + " WHERE key = ? AND column1 = 0x02", row);
        embedWorker();
        assertIndexEqualsGraph();
        assertThat(document("people", id).isMissingNode()).isTrue();

        stack.cql().execute("INSERT INTO " + table + " (key, column1, value) VALUES (?, 0x02, ?)", row, existence);
        assertIndexEqualsGraph();
        assertThat(document("people", id).isMissingNode()).isFalse();

        stack.cql().execute("DELETE FROM " + table + " WHERE key = ?", row);
        assertIndexEqualsGraph();
    }

    @Test
    void edgeOfAGhostHasTheDocumentThatASynchronousWriteGivesIt() {
        openWithSchema(Mode.CDC_OFF);
        JanusGraph synchronous = graph;
        Object stockEdge = addEdgeToGhost();
        graph = fixture.open(Mode.CDC_ONLY);
        embedWorker();
        Object cdcEdge = addEdgeToGhost();
        fixture.awaitConsumed(PATIENCE);

        assertThat(synchronous.vertices().hasNext()).isFalse();
        assertThat(document("links", stockEdge).path("weight").asDouble()).isEqualTo(1.5);
        assertThat(document("links", cdcEdge)).isEqualTo(document("links", stockEdge));
    }

    private Object addEdgeToGhost() {
        Object id = addVertex("name", "Ada");
        JanusGraphTransaction late = graph.newTransaction();
        Vertex ghost = late.getVertex(id);
        change(id, Vertex::remove);
        Edge edge = ghost.addEdge("met", ghost, "weight", 1.5);
        late.commit();
        return edge.id();
    }

    @Test
    void applierFindsAnyElementByItsIdAlone() {
        graph = fixture.open(Mode.CDC_ONLY);
        RandomWorkload.defineSchema(graph);
        new RandomWorkload(graph, 2).commit(150);
        List<CdcElementChange> all = new ArrayList<>();
        GraphTraversalSource g = graph.traversal();
        Iterators.concat(g.V().id(), g.E().id(), g.V().properties().id())
                .forEachRemaining(id -> all.add(CdcElementChange.of(id)));
        graph.tx().rollback();

        try (MixedIndexUpdateApplier applier = new MixedIndexUpdateApplier(graph)) {
            assertThat(applier.apply(all).refusals()).isEmpty();
        }
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }
}
