package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.testkit.fault.Hold;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.JanusGraph;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A commit's own index write races the worker. */
class DualModeIT extends Scenario {
    private HttpFaultProxy proxy;
    private JanusGraph slowWriter;
    private Object ada;

    private void start(Map<String, Object> overrides) {
        openWithSchema(Mode.DUAL);
        proxy = proxy();
        Map<String, Object> settings = new HashMap<>(overrides);
        settings.putAll(proxy.graphOverrides());
        slowWriter = fixture.open(Mode.DUAL, settings);
        embedWorker();
        ada = addVertex("name", "Ada", "tags", "maths");
        assertIndexEqualsGraph();
    }

    @Test
    @Tag("core")
    void lateWriteAfterANewerCommitAndTheWorkersPassIsUndone() {
        start(Map.of());
        Hold late = proxy.hold(Request::isBulk);
        CompletableFuture<Void> commit = commitSlowly();
        late.awaitHeld();
        change(ada, vertex -> vertex.property("name", "newest"));
        assertIndexEqualsGraph();

        late.release();
        commit.join();
        assertIndexEqualsGraph();
    }

    @Test
    void promptWriteJustAfterTheWorkersPassDoesNotDoubleAListValue() {
        start(Map.of());
        // Ids are allocated now, and the scripts compiled, so that the next commit is a quick one.
        commitSlowly().join();
        assertIndexEqualsGraph();
        Hold late = proxy.hold(Request::isBulk);
        CompletableFuture<Void> commit = commitSlowly();
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> document("people", ada).path("tags").size() == 3);

        late.release();
        commit.join();
        assertIndexEqualsGraph();
    }

    @Test
    void writeThatLandsAfterItsCommitGaveUpIsUndone() {
        start(Map.of("index.search.elasticsearch.socket-timeout", 1_000));
        Hold late = proxy.hold(Request::isBulk);
        commitSlowly().join();
        change(ada, vertex -> vertex.property("name", "newest"));
        await().during(Duration.ofSeconds(2))
                .until(() -> document("people", ada).path("name").asText().equals("newest"));

        late.release();
        assertThat(Oracle.differences(graph, fixture)).isNotEmpty();
        Oracle.awaitIndexEqualsGraph(graph, fixture, PATIENCE);
    }

    private CompletableFuture<Void> commitSlowly() {
        return CompletableFuture.runAsync(() -> {
            Vertex vertex = slowWriter.vertices(ada).next();
            vertex.property("name", "older");
            vertex.property("tags", "poetry");
            slowWriter.tx().commit();
        });
    }
}
