package org.janusgraph.cdc.testkit.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.JanusGraphVertexProperty;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.graphdb.types.StandardEdgeLabelMaker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every way in which JanusGraph lays out a relation, and every way in which one can go. */
class RelationKindsIT extends Scenario {
    @ParameterizedTest
    @EnumSource(names = {"DUAL", "CDC_ONLY"})
    @Tag("slow")
    void randomChangesEndInAnEqualIndex(Mode mode) {
        graph = fixture.open(mode);
        RandomWorkload.defineSchema(graph);
        embedWorker(graph, Map.of("cdc.worker-threads", "2"));
        RandomWorkload workload = new RandomWorkload(graph, 3);

        // Rounds, so that documents exist before their elements change and go.
        for (int round = 0; round < 4; round++) {
            workload.commit(100);
            assertIndexEqualsGraph();
        }
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    @Tag("core")
    void overwritingAnUnindexedKeyRemovesItsMetaPropertysDocument() {
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> {
            key(mgmt, "note", String.class);
            mgmt.makePropertyKey("marks")
                    .dataType(String.class)
                    .cardinality(Cardinality.SET)
                    .make();
        });
        Object id = addVertex("note", "before the index");
        manage(mgmt -> mgmt.buildIndex("facts", JanusGraphVertexProperty.class)
                .addKey(key(mgmt, "source", String.class))
                .buildMixedIndex("search"));
        embedWorker();

        for (String source : List.of("first", "second")) {
            change(id, vertex -> {
                vertex.property("note", source, "source", source);
                vertex.property("marks", "same value", "source", source);
            });
            assertIndexEqualsGraph();
        }
        change(id, vertex -> vertex.property("note", "no source"));
        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("facts"))).hasSize(1);
    }

    @Test
    void setValueLongerThanAMarkerIsStillFound() {
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> {
            mgmt.makePropertyKey("marks")
                    .dataType(String.class)
                    .cardinality(Cardinality.SET)
                    .make();
            mgmt.buildIndex("facts", JanusGraphVertexProperty.class)
                    .addKey(key(mgmt, "source", String.class))
                    .buildMixedIndex("search");
        });
        embedWorker();
        Object id = addVertex();
        change(
                id,
                vertex -> List.of("a", "b")
                        .forEach(end -> vertex.property("marks", "x".repeat(5_000) + end, "source", end)));
        assertIndexEqualsGraph();

        change(id, vertex -> vertex.properties("marks").next().remove());
        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("facts"))).hasSize(1);
    }

    private void openWithSortedLabel() {
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> {
            PropertyKey rank = key(mgmt, "rank", Integer.class);
            ((StandardEdgeLabelMaker) mgmt.makeEdgeLabel("ranked"))
                    .sortKey(rank)
                    .make();
            mgmt.buildIndex("links", Edge.class).addKey(rank).buildMixedIndex("search");
        });
    }

    @Test
    void sortedEdgeThatLosesItsKeyAndThenGoesLeavesNoDocument() {
        openWithSortedLabel();
        Object id = addVertex();
        change(id, vertex -> vertex.addEdge("ranked", vertex, "rank", 1));
        try (CdcIndexUpdateWorker first = embedWorker()) {
            assertIndexEqualsGraph();
        }

        change(id, vertex -> vertex.edges(Direction.OUT).next().property("rank").remove());
        change(id, Vertex::remove);
        embedWorker();
        assertIndexEqualsGraph();
    }

    @Test
    void lateEventOfAMovedEdgeDoesNotDeleteIt() {
        openWithSortedLabel();
        embedWorker();
        Object id = addVertex();
        change(id, vertex -> vertex.addEdge("ranked", vertex, "rank", 1));
        change(id, vertex -> vertex.edges(Direction.OUT).next().property("rank", 2));
        assertIndexEqualsGraph();

        // Another replica's copies of the first column's insert and tombstone arrive last.
        RawTopic topic = new RawTopic(fixture);
        List<ConsumerRecord<byte[], byte[]>> records = topic.read();
        Set<String> deleted = records.stream()
                .filter(RawTopic::isDeletion)
                .map(record -> new String(record.key(), UTF_8))
                .collect(Collectors.toSet());
        records.stream()
                .filter(record -> deleted.contains(new String(record.key(), UTF_8)))
                .forEach(record -> topic.send(record.key(), record.value()));
        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("links"))).hasSize(1);
    }
}
