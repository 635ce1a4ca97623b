package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.tinkerpop.gremlin.process.traversal.P;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.CdcIndexUpdateWorkerMain;
import org.janusgraph.cdc.testkit.fault.Hold;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.JanusGraphVertexProperty;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Commit, Cassandra, Debezium, Kafka, worker, Elasticsearch. */
class PipelineIT extends Scenario {
    @ParameterizedTest
    @EnumSource(names = {"DUAL", "CDC_ONLY"})
    @Tag("core")
    void elementsAreAddedUpdatedAndRemoved(Mode mode) {
        HttpFaultProxy proxy = proxy();
        openWithSchema(mode, proxy.graphOverrides());
        manage(mgmt -> mgmt.buildIndex("facts", JanusGraphVertexProperty.class)
                .addKey(key(mgmt, "source", String.class))
                .buildMixedIndex("search"));
        // The commits' own writes are lost, so in either mode all that follows is the worker's doing.
        proxy.refuseConnections();
        String lib = Classpaths.distribution().resolve("lib") + "/*";
        ChildJvm worker = closeLater(ChildJvm.java(lib, CdcIndexUpdateWorkerMain.class.getName(), newLog())
                .args(workerProperties(Map.of(), Map.of()).toString())
                .start());

        Vertex ada = graph.addVertex("age", 36, "tags", "maths");
        Vertex charles = graph.addVertex("name", "Charles");
        Object fact = ada.property("name", "Ada", "source", "census").id();
        Object knows = ada.addEdge("knows", charles, "weight", 0.5).id();
        Object met = charles.addEdge("met", ada, "weight", 1.0).id();
        graph.tx().commit();
        assertIndexEqualsGraph();
        assertThat(document("people", ada.id()).path("name").asText()).isEqualTo("Ada");
        assertThat(fixture.open(mode).traversal().V().has("age", P.gt(30)).id().toList())
                .containsExactly(ada.id());

        ada.property("age", 37);
        ada.property("name").property("source", "letter");
        graph.edges(knows, met).forEachRemaining(edge -> edge.property("weight", 2.0));
        graph.tx().commit();
        assertIndexEqualsGraph();
        assertThat(document("facts", fact).path("source").asText()).isEqualTo("letter");
        assertThat(document("links", knows).path("weight").asDouble()).isEqualTo(2.0);

        change(ada.id(), Vertex::remove);
        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("*"))).hasSize(1);

        worker.terminate();
        assertThat(worker.awaitExit(Duration.ofSeconds(10))).isZero();
    }

    @Test
    void threadsAndProcessesShareTheLoad() throws Exception {
        graph = fixture.open(Mode.CDC_ONLY);
        RandomWorkload.defineSchema(graph);
        startDaemon(Map.of(), Map.of("cdc.worker-threads", "2"));
        CdcIndexUpdateWorker embedded = embedWorker();
        eventually(() -> assertThat(stack.admin()
                        .describeConsumerGroups(List.of(fixture.groupId()))
                        .all()
                        .get()
                        .get(fixture.groupId())
                        .members())
                .hasSize(3)
                .allMatch(member -> !member.assignment().topicPartitions().isEmpty()));

        RandomWorkload workload = new RandomWorkload(graph, 1);
        workload.commit(100);
        assertIndexEqualsGraph();

        embedded.close();
        assertThat(embedded.isRunning()).isFalse();
        workload.commit(50);
        assertIndexEqualsGraph();
    }

    @Test
    @Tag("slow")
    void sigtermDuringAnOutageLeavesTheWorkForTheNextWorker() {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        Hold bulk = proxy.hold(Request::isBulk);
        ChildJvm worker = startDaemon(proxy.graphOverrides(), Map.of());
        addVertex("name", "Ada");
        bulk.awaitHeld();

        worker.terminate();
        assertThat(worker.awaitExit(Duration.ofSeconds(10))).isZero();
        assertThat(Oracle.differences(graph, fixture)).hasSize(1);

        embedWorker();
        assertIndexEqualsGraph();
    }

    @Test
    void eventsThatNoIndexDependsOnCostNoWrite() {
        openWithSchema(Mode.CDC_ONLY);
        Object ada = addVertex("name", "Ada", "mood", 0);
        HttpFaultProxy proxy = proxy();
        embedWorkerBehind(proxy, Map.of());
        assertIndexEqualsGraph();
        proxy.clearRequests();

        change(ada, vertex -> vertex.property("mood", 1));
        assertIndexEqualsGraph();
        assertThat(proxy.requests())
                .noneMatch(request -> request.isBulk() || request.path().contains("_mget"));
    }
}
