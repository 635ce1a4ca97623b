package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.testkit.fault.Hold;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is in an index, or shapes its documents, and is not the worker's own. */
class OthersDataIT extends Scenario {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Tag("core")
    void fieldOfTheApplicationStaysForAsLongAsItsElement(boolean mapped) {
        openWithSchema(Mode.CDC_ONLY);
        stack.search().request("PUT", fixture.esIndex("people") + "/_mapping", "{\"dynamic\":" + mapped + "}");
        embedWorker();
        Object ada = addVertex("name", "Ada", "age", 36);
        assertIndexEqualsGraph();
        setAcl(ada, "staff");

        change(ada, vertex -> vertex.property("age").remove());
        fixture.awaitConsumed(PATIENCE);
        assertThat(document("people", ada).fieldNames()).toIterable().containsExactlyInAnyOrder("name", "acl");

        change(ada, vertex -> vertex.property("name").remove());
        fixture.awaitConsumed(PATIENCE);
        assertThat(document("people", ada)).hasToString("{\"acl\":\"staff\"}");

        change(ada, vertex -> vertex.property("name", "Ada"));
        fixture.awaitConsumed(PATIENCE);
        change(ada, Vertex::remove);
        assertIndexEqualsGraph();
    }

    @Test
    void fieldThatIsAddedJustBeforeTheWorkersWriteStaysAndUntilThenNoSourceIsFetched() {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        embedWorkerBehind(proxy, Map.of());
        Object ada = addVertex("name", "Ada");
        assertIndexEqualsGraph();

        Hold bulk = proxy.hold(Request::isBulk);
        change(ada, vertex -> vertex.property("name", "Ada Lovelace"));
        bulk.awaitHeld();
        assertThat(proxy.requests())
                .filteredOn(request -> request.path().contains("_mget"))
                .isNotEmpty()
                .allMatch(request -> request.path().contains("_source=false"));
        setAcl(ada, "staff");
        bulk.release();

        fixture.awaitConsumed(PATIENCE);
        assertThat(document("people", ada).path("name").asText()).isEqualTo("Ada Lovelace");
        assertThat(document("people", ada).path("acl").asText()).isEqualTo("staff");
    }

    private void setAcl(Object vertexId, String acl) {
        stack.search()
                .request(
                        "POST",
                        fixture.esIndex("people") + "/_update/" + IndexRecordUtil.element2String(vertexId),
                        "{\"doc\":{\"acl\":\"" + acl + "\"}}");
    }

    @Test
    void twoIndexesInOneSearchIndexAreRefusedByName() {
        openWithSchema(Mode.DUAL);
        manage(mgmt -> mgmt.buildIndex("People", Vertex.class)
                .addKey(key(mgmt, "town", String.class))
                .buildMixedIndex("search"));
        addVertex("name", "Ada", "town", "London");
        long writes = fixture.documentWrites();

        awaitOutput(
                startDaemon(Map.of(), Map.of()),
                "Holding offsets, because the mixed indexes [people, People] share one search index");
        assertThat(fixture.documentWrites()).isEqualTo(writes);
    }

    @Test
    void keyNamedLikeOurExpiryFieldIsTheUsers() {
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> mgmt.buildIndex("people", Vertex.class)
                .addKey(key(mgmt, "cdc_expires_at", Long.class))
                .buildMixedIndex("search"));
        addVertex("cdc_expires_at", 1L);
        embedWorker();
        fixture.awaitConsumed(PATIENCE);

        long writes = fixture.documentWrites();
        await().during(Duration.ofSeconds(5))
                .atMost(Duration.ofSeconds(7))
                .until(fixture::documentWrites, now -> now == writes);
        assertThat(stack.search().documents(fixture.esIndex("people")).values())
                .singleElement()
                .hasToString("{\"cdc_expires_at\":1}");
    }

    /** With CDC off the writer stores nothing, as a stock one does not. */
    @ParameterizedTest
    @EnumSource(names = {"CDC_ONLY", "CDC_OFF"})
    void documentsHaveTheWritersDelimiter(Mode mode) {
        Map<String, Object> textIds = Map.of("graph.set-vertex-id", true, "graph.allow-custom-vid-types", true);
        openWithSchema(mode, textIds);
        String file = fixture.writeGraphProperties(mode, textIds).toString();
        String output = ChildJvm.java(System.getProperty("java.class.path"), UuidWriter.class.getName(), newLog())
                .jvmOptions("-DJANUSGRAPH_RELATION_DELIMITER=@")
                .args(file)
                .run();
        List<String> edges = output.lines().filter(line -> line.contains("@S")).toList();
        assertThat(edges).hasSize(2);

        if (mode == Mode.CDC_ONLY) {
            embedWorker();
            fixture.awaitConsumed(PATIENCE);
        } else {
            stack.search()
                    .request("DELETE", fixture.esIndex("links") + "/_doc/" + edges.get(0) + "?refresh=true", null);
            run(0, "repair", "--settle=0", file);
        }
        assertThat(stack.search().documents(fixture.esIndex("links"))).containsOnlyKeys(edges);
        run(0, "verify", "--settle=0", file);
    }

    /** Prints the ids of the edges that it adds. */
    static final class UuidWriter {
        public static void main(String[] args) {
            try (JanusGraph graph = JanusGraphFactory.open(args[0])) {
                Vertex vertex = graph.addVertex(T.id, UUID.randomUUID().toString(), "name", "Ada");
                List<Edge> edges = List.of(
                        vertex.addEdge("met", vertex, "weight", 1.0), vertex.addEdge("knows", vertex, "weight", 2.0));
                graph.tx().commit();
                edges.forEach(edge -> System.out.println(edge.id()));
            }
        }
    }
}
