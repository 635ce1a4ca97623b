package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.apache.tinkerpop.gremlin.structure.T;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.SearchBarrier;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every index back end must pass. */
abstract class Convergence extends Scenario {
    Map<String, Object> backEnd() {
        return Map.of();
    }

    @ParameterizedTest
    @EnumSource(names = {"DUAL", "CDC_ONLY"})
    void randomChangesEndInAnEqualIndexAcrossARestart(Mode mode) {
        graph = fixture.open(mode, backEnd());
        RandomWorkload.defineSchema(graph);
        RandomWorkload workload = new RandomWorkload(graph, 5);
        CdcIndexUpdateWorker first = embedWorker(graph, Map.of("cdc.worker-threads", "2"));
        workload.commit(80);
        first.close();
        workload.commit(40);
        embedWorker(graph, Map.of("cdc.worker-threads", "2"));
        workload.commit(40);

        assertIndexEqualsGraph();
        assertThat(Oracle.expectation(graph).size()).isGreaterThan(20);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void backfillAndTheBarrierNeedNoWorker() {
        graph = fixture.open(Mode.CDC_ONLY, backEnd());
        RandomWorkload.defineSchema(graph);
        new RandomWorkload(graph, 9).commit(30);

        closeLater(MixedIndexRepair.of(graph)).backfill(new ScanOptions());
        graph.addVertex("age", 77);
        closeLater(new SearchBarrier(graph)).commitAndAwait(PATIENCE);

        assertThat(aged(77)).isOne();
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void expiredElementLosesItsDocument() {
        graph = fixture.open(Mode.CDC_ONLY, backEnd());
        RandomWorkload.defineSchema(graph);
        embedWorker();
        manage(mgmt -> mgmt.setTTL(mgmt.makeVertexLabel("guest").setStatic().make(), Duration.ofHours(1)));
        fixture.awaitConsumed(PATIENCE);

        addVertex(T.label, "guest", "age", 77);
        addVertex("age", 77);

        eventually(() -> assertThat(aged(77)).isEqualTo(2));
        shortenTimesToLive();
        eventually(() -> assertThat(aged(77)).isOne());
        assertIndexEqualsGraph();
    }

    /** From the index alone. */
    private long aged(int years) {
        graph.tx().rollback();
        return graph.indexQuery("vertices", "v.age:[" + years + " TO " + years + "]")
                .vertexTotals();
    }
}
