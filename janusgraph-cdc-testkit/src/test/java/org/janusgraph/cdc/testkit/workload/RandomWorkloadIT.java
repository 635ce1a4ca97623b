package org.janusgraph.cdc.testkit.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.janusgraph.cdc.testkit.oracle.Difference;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.SharedStack;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedStack.class)
class RandomWorkloadIT {
    @Test
    void oracleAgreesWithSynchronousIndexingOfConcurrentWorkloads(GraphFixture fixture) {
        JanusGraph graph = fixture.open(Mode.CDC_OFF);
        RandomWorkload.defineSchema(graph);

        List<CompletableFuture<Void>> writers = LongStream.of(1, 2, 3)
                .mapToObj(seed -> RandomWorkload.avoidingStockDrift(graph, seed))
                .map(workload -> CompletableFuture.runAsync(() -> workload.commit(100)))
                .toList();
        writers.forEach(CompletableFuture::join);

        assertThat(List.of("vertices", "edges", "properties"))
                .allSatisfy(index -> assertThat(fixture.stack().search().documents(fixture.esIndex(index)))
                        .isNotEmpty());
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void synchronousIndexingOrphansAnOverwrittenPropertyOfAnUnindexedKey(GraphFixture fixture) {
        JanusGraph graph = fixture.open(Mode.CDC_OFF);
        RandomWorkload.defineSchema(graph);
        Object vertexId = graph.addVertex().id();
        Object overwritten = graph.vertices(vertexId)
                .next()
                .property("note", "old", "rank", 1)
                .id();
        graph.tx().commit();

        graph.vertices(vertexId).next().property("note", "new");
        graph.tx().commit();

        assertThat(Oracle.differences(graph, fixture)).singleElement().satisfies(difference -> {
            assertThat(difference.kind()).isEqualTo(Difference.Kind.ORPHANED);
            assertThat(difference.documentId()).isEqualTo(overwritten.toString());
        });
    }

    @Test
    void synchronousIndexingDuplicatesAListValueWhoseMetaPropertyChanges(GraphFixture fixture) {
        JanusGraph graph = fixture.open(Mode.CDC_OFF);
        RandomWorkload.defineSchema(graph);
        Object vertexId = graph.addVertex("scores", 7).id();
        graph.tx().commit();

        graph.vertices(vertexId).next().property("scores").property("remark", "checked");
        graph.tx().commit();

        assertThat(Oracle.differences(graph, fixture))
                .extracting(Difference::detail)
                .containsExactly("scores is [7] in the graph and [7, 7] in the index");
    }

    @Test
    @Tag("slow")
    void goesOnAfterCassandraWasKilled(GraphFixture fixture) {
        JanusGraph graph = fixture.open(Mode.DUAL, Map.of("storage.read-time", 2000, "storage.write-time", 2000));
        RandomWorkload.defineSchema(graph);
        RandomWorkload workload = new RandomWorkload(graph, 4);
        workload.commit(20);

        fixture.stack().cassandra().kill();
        assertThatThrownBy(() -> workload.commit(20)).isInstanceOf(JanusGraphException.class);
        fixture.stack().cassandra().start();
        fixture.awaitCaptured();
        long before = records(fixture);
        workload.commit(20);
        fixture.awaitCaptured();

        assertThat(records(fixture)).isGreaterThan(before + 20);
    }

    private static long records(GraphFixture fixture) {
        return fixture.endOffsets().values().stream().mapToLong(Long::longValue).sum();
    }
}
