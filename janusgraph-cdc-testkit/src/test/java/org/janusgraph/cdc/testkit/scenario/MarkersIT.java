package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.internal.change.Column;
import org.janusgraph.cdc.patch.core.Marker;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.StockGraph;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Marker tombstones: how a removal is named without the index's help. */
class MarkersIT extends Scenario {
    private static final int EDGES = 300;

    @Test
    void hubIsRemovedWhileElasticsearchIsDown() {
        HttpFaultProxy writers = proxy();
        openWithSchema(Mode.CDC_ONLY, writers.graphOverrides());
        writers.clearRequests();
        embedWorker(fixture.open(Mode.CDC_OFF), Map.of());
        Object hub = addHub(EDGES);
        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("links"))).hasSize(2 * EDGES);

        stack.elasticsearch().stop();
        change(hub, Vertex::remove);
        stack.elasticsearch().start();

        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("links"))).isEmpty();
        assertThat(writers.requests()).isEmpty();
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    @Tag("core")
    void markerSharesABatchWithItsTombstoneAndStockJarsReadOn() {
        openWithSchema(Mode.CDC_ONLY);
        for (boolean atomic : List.of(false, true)) {
            for (boolean batchLoading : List.of(false, true)) {
                graph = fixture.open(
                        Mode.CDC_ONLY,
                        Map.of(
                                "storage.cql.atomic-batch-mutate",
                                atomic,
                                "storage.batch-loading",
                                batchLoading,
                                "storage.buffer-size",
                                16));
                Object hub = addHub(45);
                change(hub, vertex -> vertex.edges(Direction.OUT).forEachRemaining(Edge::remove));
            }
        }

        // One batch is one mutation of a row, and Debezium gives its cells one position.
        Set<String> tombstones = new HashSet<>();
        List<String> explained = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : new RawTopic(fixture).read()) {
            JsonNode event = RawTopic.value(record);
            String mutation =
                    event.at("/source/file") + " " + event.at("/source/pos") + " " + event.at("/after/key/value");
            StaticBuffer column = StaticArrayBuffer.of(
                    Base64.getDecoder().decode(event.at("/after/column1/value").asText()));
            if (Column.of(column).kind() == Column.Kind.MARKER) {
                explained.add(mutation + Marker.parse(column).column());
            } else if (RawTopic.isDeletion(record)) {
                tombstones.add(mutation + column);
            }
        }
        assertThat(explained).hasSize(4 * 45);
        assertThat(tombstones).containsAll(explained);

        ChildJvm stock = closeLater(ChildJvm.java(Classpaths.stockJanusGraph(), StockGraph.class.getName(), newLog())
                .args(fixture.writeGraphProperties(Mode.CDC_ONLY, Map.of()).toString())
                .start());
        assertThat(stock.awaitExit(PATIENCE)).isZero();
        assertThat(stock.output()).contains(4 * 46 + " vertices, " + 4 * 45 + " edges");
    }

    @Test
    void relationsWithNoIndexedKeyAndGraphsWithCdcOffLeaveNoMarker() {
        openWithSchema(Mode.CDC_OFF);
        change(addHub(2), Vertex::remove);
        graph = fixture.open(Mode.CDC_ONLY);
        Object id = addVertex("name", "Ada");
        change(id, vertex -> vertex.addEdge("knows", vertex, "since", 1843));
        change(id, Vertex::remove);

        assertThat(new RawTopic(fixture).read())
                .map(record -> RawTopic.value(record).at("/after/column1/value").asText())
                .isNotEmpty()
                .noneMatch(
                        column -> Column.of(Base64.getDecoder().decode(column)).kind() == Column.Kind.MARKER);
    }

    private Object addHub(int spokes) {
        Vertex hub = graph.addVertex("name", "hub");
        for (int i = 0; i < spokes; i++) {
            Vertex spoke = graph.addVertex();
            hub.addEdge("knows", spoke, "weight", 1.0);
            spoke.addEdge("knows", hub, "weight", 2.0);
        }
        graph.tx().commit();
        return hub.id();
    }
}
