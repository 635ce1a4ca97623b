package org.janusgraph.cdc.testkit.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.testkit.oracle.Difference.Kind;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.SharedStack;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphVertexProperty;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.attribute.Geoshape;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.core.schema.JanusGraphManagement.IndexBuilder;
import org.janusgraph.core.schema.Mapping;
import org.janusgraph.core.schema.SchemaAction;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** With CDC off, a synchronous write is the reference for what a document should be. */
@ExtendWith(SharedStack.class)
class OracleIT {
    private record Sample(Object value, Mapping mapping) {}

    @Test
    void agreesWithSynchronousWritesOfEveryTypeAndMapping(GraphFixture fixture) {
        JanusGraph graph = fixture.open(Mode.CDC_OFF);
        List<Sample> samples = samples();
        JanusGraphManagement management = graph.openManagement();
        IndexBuilder index = management.buildIndex("all", Vertex.class);
        for (int i = 0; i < samples.size(); i++) {
            for (Cardinality cardinality : List.of(Cardinality.SINGLE, Cardinality.LIST)) {
                PropertyKey key = management
                        .makePropertyKey(cardinality.name() + i)
                        .dataType(samples.get(i).value().getClass())
                        .cardinality(cardinality)
                        .make();
                index.addKey(key, samples.get(i).mapping().asParameter());
            }
        }
        index.buildMixedIndex("search");
        management.commit();

        Vertex vertex = graph.addVertex();
        for (int i = 0; i < samples.size(); i++) {
            vertex.property("SINGLE" + i, samples.get(i).value());
            vertex.property("LIST" + i, samples.get(i).value());
            vertex.property("LIST" + i, samples.get(i).value());
        }
        graph.tx().commit();

        assertThat(documents(fixture, "all")).isEqualTo(1);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void agreesOnPartitionedVerticesAndEdgesToRemovedTargets(GraphFixture fixture) {
        JanusGraph graph = fixture.open(Mode.CDC_OFF, Map.of("cluster.max-partitions", 4));
        JanusGraphManagement management = graph.openManagement();
        management.makeVertexLabel("hub").partition().make();
        management.makeEdgeLabel("points").unidirected().make();
        PropertyKey n = management.makePropertyKey("n").dataType(Integer.class).make();
        management
                .makePropertyKey("list")
                .dataType(Integer.class)
                .cardinality(Cardinality.LIST)
                .make();
        management
                .buildIndex("hubs", Vertex.class)
                .addKey(n)
                .indexOnly(management.getVertexLabel("hub"))
                .buildMixedIndex("search");
        management.buildIndex("edges", Edge.class).addKey(n).buildMixedIndex("search");
        management
                .buildIndex("properties", JanusGraphVertexProperty.class)
                .addKey(n)
                .buildMixedIndex("search");
        management.commit();

        // Stock often misses a label-constrained index in the transaction that creates a partitioned vertex.
        Object hubId = graph.addVertex(T.label, "hub").id();
        graph.tx().commit();
        graph.vertices(hubId).next().property("n", 0);
        graph.tx().commit();
        for (int i = 0; i < 10; i++) {
            Vertex hub = graph.vertices(hubId).next();
            Vertex spoke = graph.addVertex("n", i);
            hub.addEdge("link", spoke, "n", i);
            spoke.addEdge("link", hub, "n", i);
            hub.property("list", i, "n", i);
            graph.tx().commit();
        }
        Vertex target = graph.addVertex();
        graph.addVertex().addEdge("points", target, "n", 1);
        graph.tx().commit();
        graph.vertices(target.id()).next().remove();
        graph.tx().commit();

        assertThat(documents(fixture, "hubs")).isEqualTo(1);
        assertThat(documents(fixture, "edges")).isEqualTo(21);
        assertThat(documents(fixture, "properties")).isEqualTo(10);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void agreesOnStringIds(GraphFixture fixture) {
        JanusGraph graph =
                fixture.open(Mode.CDC_OFF, Map.of("graph.set-vertex-id", true, "graph.allow-custom-vid-types", true));
        RandomWorkload.defineSchema(graph);

        Vertex ada = graph.addVertex(T.id, "ada", T.label, "person");
        ada.property("age", 36, "rank", 1);
        ada.addEdge("simple", graph.addVertex(T.id, "bob"), "rank", 2);
        graph.tx().commit();

        assertThat(List.of("people", "edges", "properties")).allMatch(index -> documents(fixture, index) == 1);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void reportsEachKindOfTamperingAndNothingHarmless(GraphFixture fixture) {
        JanusGraph graph = fixture.open(Mode.CDC_OFF);
        RandomWorkload.defineSchema(graph);
        Vertex missing = graph.addVertex("age", 1);
        Vertex stale = graph.addVertex("age", 2, "name", "Ada");
        Vertex lostDuplicate = graph.addVertex("scores", 1, "scores", 1);
        Vertex reordered = graph.addVertex("scores", 1, "scores", 2);
        Vertex ghost = graph.addVertex("age", 3);
        Edge edge = missing.addEdge("multi", stale, "rank", 1);
        graph.tx().commit();

        fixture.stack().search().request("DELETE", fixture.esIndex("vertices") + "/_doc/" + id(missing), null);
        put(fixture, "vertices", id(stale), "{'age': 2, 'name': 'Ada', 'name__STRING': 'Bob'}");
        put(fixture, "vertices", id(lostDuplicate), "{'scores': [1]}");
        put(fixture, "vertices", id(reordered), "{'scores': [2, 1], 'tags': [], 'cdc_expires_at': 5}");
        put(fixture, "vertices", "empty", "{}");
        put(fixture, "people", id(stale), "{'age': 2}");
        put(fixture, "edges", edge.id().toString(), "{'rank': 1, 'weight': 0.5}");
        fixture.stack().search().request("DELETE", fixture.esIndex("notes"), null);
        deleteExistenceCell(graph, fixture, ghost);

        List<Difference> differences = Oracle.differences(graph, fixture);
        assertThat(differences)
                .extracting(Difference::kind, Difference::index, Difference::documentId)
                .containsExactlyInAnyOrder(
                        tuple(Kind.MISSING, "vertices", id(missing)),
                        tuple(Kind.STALE, "vertices", id(stale)),
                        tuple(Kind.STALE, "vertices", id(lostDuplicate)),
                        tuple(Kind.ORPHANED, "vertices", id(ghost)),
                        tuple(Kind.ORPHANED, "people", id(stale)),
                        tuple(Kind.STALE, "edges", edge.id().toString()),
                        tuple(Kind.NO_INDEX, "notes", ""));
        assertThatThrownBy(() -> Oracle.awaitIndexEqualsGraph(graph, fixture, Duration.ZERO))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("name__STRING is [\"Ada\"] in the graph and [\"Bob\"] in the index");
        assertThat(((StandardJanusGraph) graph).getOpenTransactions()).isEmpty();
    }

    @Test
    void ignoresAnIndexAsSoonAsAnotherInstanceDisablesIt(GraphFixture fixture) {
        JanusGraph graph = fixture.open(Mode.CDC_OFF);
        RandomWorkload.defineSchema(graph);
        put(fixture, "people", "stray", "{'age': 2}");
        assertThat(Oracle.differences(graph, fixture)).hasSize(1);

        JanusGraphManagement management = fixture.open(Mode.CDC_OFF).openManagement();
        assertThat(management.updateIndex(management.getGraphIndex("people"), SchemaAction.DISABLE_INDEX))
                .isNotNull();
        management.commit();

        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    private static List<Sample> samples() {
        Geoshape point = Geoshape.point(48.5, 11.25);
        Geoshape circle = Geoshape.circle(48.5, 11.25, 10);
        List<double[]> ring =
                List.of(new double[] {0, 0}, new double[] {1, 0}, new double[] {1, 1}, new double[] {0, 0});
        return List.of(
                new Sample("Zoë \"Z\"", Mapping.DEFAULT),
                new Sample("text", Mapping.TEXT),
                new Sample("", Mapping.STRING),
                new Sample("both", Mapping.TEXTSTRING),
                new Sample((byte) -1, Mapping.DEFAULT),
                new Sample((short) 2, Mapping.DEFAULT),
                new Sample(3, Mapping.DEFAULT),
                new Sample(Long.MAX_VALUE, Mapping.DEFAULT),
                new Sample(0.1f, Mapping.DEFAULT),
                new Sample(1e20, Mapping.DEFAULT),
                new Sample(true, Mapping.DEFAULT),
                new Sample(Date.from(Instant.ofEpochMilli(1_700_000_000_123L)), Mapping.DEFAULT),
                new Sample(Instant.ofEpochSecond(1_700_000_000, 123_456_789), Mapping.DEFAULT),
                new Sample(new UUID(1, 2), Mapping.DEFAULT),
                new Sample(point, Mapping.DEFAULT),
                new Sample(point, Mapping.BKD),
                new Sample(circle, Mapping.BKD),
                new Sample(Geoshape.circle(48.5, 11.25, 1), Mapping.PREFIX_TREE),
                new Sample(Geoshape.box(1, 2, 3, 4), Mapping.BKD),
                new Sample(Geoshape.line(ring.subList(0, 3)), Mapping.BKD),
                new Sample(Geoshape.polygon(ring), Mapping.BKD));
    }

    private static void deleteExistenceCell(JanusGraph graph, GraphFixture fixture, Vertex vertex) {
        ByteBuffer row =
                ((StandardJanusGraph) graph).getIDManager().getKey(vertex.id()).asByteBuffer();
        fixture.stack()
                .cql()
                .execute("DELETE FROM " + fixture.keyspace() + ".edgestore WHERE key = ? AND column1 = 0x02", row);
    }

    private static String id(Vertex vertex) {
        return IndexRecordUtil.element2String(vertex.id());
    }

    private static void put(GraphFixture fixture, String index, String id, String json) {
        fixture.stack().search().request("PUT", fixture.esIndex(index) + "/_doc/" + id, json.replace('\'', '"'));
    }

    private static int documents(GraphFixture fixture, String index) {
        return fixture.stack().search().documents(fixture.esIndex(index)).size();
    }
}
