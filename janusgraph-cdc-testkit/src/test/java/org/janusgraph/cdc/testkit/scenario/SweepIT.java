package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.CdcWorkerConfiguration;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.StockGraph;
import org.janusgraph.core.JanusGraphTransaction;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.junit.jupiter.api.Test;

/** The worker repairs by itself what no event can tell it. */
class SweepIT extends Scenario {
    @Test
    void groupSweepsAwayDriftThatLeftNoUsableEvent() {
        openWithSchema(Mode.CDC_ONLY);
        List<Object> ids =
                IntStream.range(0, 5).mapToObj(age -> addVertex("age", age)).toList();
        ids.forEach(id -> change(id, vertex -> vertex.addEdge("met", vertex, "weight", 0.0)));
        CdcIndexUpdateWorker unswept = embedWorker();

        // Batch loading overwrites a slot without looking, and so does the second of two unlocked writers.
        change(ids.get(0), vertex -> vertex.addEdge("knows", vertex, "weight", 1.0));
        JanusGraphTransaction rival = graph.newTransaction();
        rival.getVertex(ids.get(1)).addEdge("knows", rival.getVertex(ids.get(1)), "weight", 2.0);
        change(ids.get(1), vertex -> vertex.addEdge("knows", vertex, "weight", 1.0));
        change(ids.get(2), vertex -> vertex.addEdge("knows", vertex, "weight", 1.0));
        assertIndexEqualsGraph();
        rival.commit();
        JanusGraphTransaction loader =
                graph.buildTransaction().enableBatchLoading().start();
        loader.getVertex(ids.get(0)).addEdge("knows", loader.getVertex(ids.get(0)), "weight", 2.0);
        loader.commit();

        // A writer on the stock jars leaves no marker, and its own index write fails.
        HttpFaultProxy outage = proxy();
        outage.respond(Request::isBulk, 503);
        ChildJvm stock = closeLater(ChildJvm.java(Classpaths.stockJanusGraph(), StockGraph.class.getName(), newLog())
                .args(
                        fixture.writeGraphProperties(Mode.CDC_OFF, outage.graphOverrides())
                                .toString(),
                        ids.get(2).toString(),
                        "knows")
                .start());
        assertThat(stock.awaitExit(PATIENCE)).isZero();
        fixture.awaitConsumed(PATIENCE);
        unswept.close();

        // Capture loses a change: the group never sees it, and has no gap to notice.
        change(ids.get(3), vertex -> vertex.property("age", 30));
        fixture.awaitCaptured();
        Futures.getUnchecked(stack.admin()
                .alterConsumerGroupOffsets(
                        fixture.groupId(), Maps.transformValues(fixture.endOffsets(), OffsetAndMetadata::new))
                .all());
        assertThat(Oracle.differences(graph, fixture)).hasSize(4);

        Map<String, String> sweeping = Map.of("cdc.sweep.rate", "200", "cdc.sweep.pause-ms", "3000");
        embedWorker(graph, sweeping);
        ChildJvm other = startDaemon(Map.of(), sweeping);
        Oracle.awaitIndexEqualsGraph(graph, fixture, PATIENCE);
        eventually(() -> assertThat(other.output()).containsPattern("Swept [2-4]\\d of 66 parts"));
    }

    @Test
    void droppedIndexDoesNotKeepTheSweepFromTheOthers() {
        openWithSchema(Mode.CDC_ONLY);
        Object ada = addVertex("name", "Ada");
        CdcIndexUpdateWorker unswept = embedWorker();
        assertIndexEqualsGraph();
        unswept.close();
        stack.search().request("DELETE", fixture.esIndex("links"), null);
        stack.search()
                .request("DELETE", fixture.esIndex("people") + "/_doc/" + IndexRecordUtil.element2String(ada), null);

        embedWorker(graph, Map.of("cdc.sweep.rate", "200", "cdc.sweep.pause-ms", "1000"));
        eventually(
                () -> assertThat(document("people", ada).path("name").asText()).isEqualTo("Ada"));
        assertThat(stack.search().exists("/" + fixture.esIndex("links"))).isFalse();
    }

    @Test
    void knownLossIsRepairedAtOnceUnderDefaultSettings() {
        openWithSchema(Mode.CDC_ONLY);
        addVertex("name", "lost");
        fixture.awaitCaptured();
        Futures.getUnchecked(stack.admin()
                .deleteRecords(Maps.transformValues(fixture.endOffsets(), RecordsToDelete::beforeOffset))
                .all());

        CdcIndexUpdateWorker worker = closeLater(CdcIndexUpdateWorker.start(
                graph, CdcWorkerConfiguration.load(fixture.writeWorkerProperties(Mode.CDC_ONLY, Map.of(), Map.of()))));
        Oracle.awaitIndexEqualsGraph(graph, fixture, PATIENCE);
        eventually(() -> assertThat(worker.repairsNeeded()).isEmpty());
    }
}
