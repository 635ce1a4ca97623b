package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcElementChange;
import org.janusgraph.cdc.MixedIndexUpdateApplier;
import org.janusgraph.cdc.testkit.fault.Hold;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An older read never wins, however late its write lands. */
class FenceIT extends Scenario {
    @Test
    @Tag("core")
    void lateBulkFromKilledWorkerIsRejected() {
        openWithSchema(Mode.CDC_ONLY);
        Vertex updated = graph.addVertex("name", "old");
        Vertex removed = graph.addVertex("name", "doomed");
        graph.tx().commit();
        fixture.awaitCaptured();
        HttpFaultProxy proxy = proxy();
        Hold late = proxy.hold(Request::isBulk);
        ChildJvm first = startDaemon(proxy.graphOverrides(), Map.of());
        assertThat(late.awaitHeld().bulkItems()).hasSize(2);
        first.kill();

        change(updated.id(), vertex -> vertex.property("name", "new"));
        change(removed.id(), Vertex::remove);
        embedWorker();
        assertIndexEqualsGraph();

        late.release();
        assertIndexEqualsGraph();
    }

    @Test
    void pausedWorkerWakesToNewerStateAndDoesNoHarm() {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        ChildJvm first = startDaemon(proxy.graphOverrides(), Map.of());
        Object id = addVertex("name", "x");
        assertIndexEqualsGraph();

        // x, y, x: the successor finds the document looking right while y is still in flight.
        Hold late = proxy.hold(Request::isBulk);
        change(id, vertex -> vertex.property("name", "y"));
        late.awaitHeld();
        first.pause();
        change(id, vertex -> vertex.property("name", "x"));
        embedWorker();
        assertIndexEqualsGraph();

        late.release();
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
        first.resume();
        assertIndexEqualsGraph();
        assertThat(first.isAlive()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void twoWorkersOnOneVertexConvergeWhicheverLandsFirst(boolean olderLandsFirst) throws Exception {
        openWithSchema(Mode.CDC_ONLY);
        Object id = addVertex("name", "old", "age", 1);
        HttpFaultProxy proxy = proxy();
        // Each applier stands for the worker that got one of the two properties' events.
        MixedIndexUpdateApplier applier =
                closeLater(new MixedIndexUpdateApplier(fixture.open(Mode.CDC_OFF, proxy.graphOverrides())));

        change(id, vertex -> vertex.property("name", "new"));
        Hold older = proxy.hold(request -> request.isBulk() && request.body().contains("\"age\":1"));
        Future<?> first = inBackground(() -> applier.apply(List.of(CdcElementChange.of(id))));
        older.awaitHeld();
        change(id, vertex -> vertex.property("age", 2));
        Hold newer = proxy.hold(request -> request.isBulk() && request.body().contains("\"age\":2"));
        Future<?> second = inBackground(() -> applier.apply(List.of(CdcElementChange.of(id))));
        newer.awaitHeld();

        (olderLandsFirst ? List.of(older, newer) : List.of(newer, older)).forEach(Hold::release);
        first.get();
        second.get();
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void writeThatOutlivesTheMemoryOfADeletionIsUndone() throws Exception {
        openWithSchema(Mode.CDC_ONLY);
        stack.search().request("PUT", fixture.esIndex("people") + "/_settings", "{\"index.gc_deletes\":\"10s\"}");
        Object id = addVertex("name", "doomed");
        HttpFaultProxy proxy = proxy();
        MixedIndexUpdateApplier slow =
                closeLater(new MixedIndexUpdateApplier(fixture.open(Mode.CDC_OFF, proxy.graphOverrides())));
        Hold late = proxy.hold(Request::isBulk);
        Future<?> applied = inBackground(() -> slow.apply(List.of(CdcElementChange.of(id))));
        late.awaitHeld();

        change(id, Vertex::remove);
        embedWorker();
        assertIndexEqualsGraph();
        // Time is the subject here: nothing tells when Elasticsearch forgets.
        Thread.sleep(10_500);

        assertThat(late.release().body()).contains("201");
        applied.get();
        assertIndexEqualsGraph();
    }

    private static Future<?> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }
}
