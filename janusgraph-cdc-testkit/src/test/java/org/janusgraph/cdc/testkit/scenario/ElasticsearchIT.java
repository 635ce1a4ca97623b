package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.junit.jupiter.api.Test;

class ElasticsearchIT extends Convergence {
    @Test
    void verifyFindsDriftAndRepairMakesADroppedIndexAnew() {
        graph = fixture.open(Mode.CDC_ONLY);
        RandomWorkload.defineSchema(graph);
        MixedIndexRepair tools = closeLater(MixedIndexRepair.of(graph));
        ScanOptions atOnce = new ScanOptions().settleTime(Duration.ZERO).allowMassDelete(true);
        RandomWorkload workload = new RandomWorkload(graph, 13);
        workload.commit(40);
        tools.backfill(atOnce);
        workload.commit(20);

        assertThat(tools.verify(atOnce).drift())
                .isPositive()
                .isEqualTo(Oracle.differences(graph, fixture).size());

        stack.search().request("DELETE", fixture.esIndex("edges"), null);
        closeLater(MixedIndexRepair.of(graph)).repair(atOnce);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }
}
