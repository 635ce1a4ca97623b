package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RetentionIT extends Scenario {
    @Test
    @Tag("core")
    void deletedEventsAreNoticedAndReportedUntilARepairHasRun() throws Exception {
        openWithSchema(Mode.CDC_ONLY);
        addVertex("name", "before the group existed");
        CdcIndexUpdateWorker first = embedWorker();
        assertIndexEqualsGraph();
        assertThat(first.repairsNeeded()).isEmpty();
        first.close();

        addVertex("name", "lost");
        fixture.awaitCaptured();
        stack.admin()
                .deleteRecords(Maps.transformValues(fixture.endOffsets(), RecordsToDelete::beforeOffset))
                .all()
                .get();
        addVertex("name", "after the gap");
        CdcIndexUpdateWorker second = embedWorker();
        fixture.awaitConsumed(PATIENCE);
        assertThat(Oracle.differences(graph, fixture)).hasSize(1);
        assertThat(second.repairsNeeded().get("search")).contains("Kafka no longer has offset");
        second.close();

        awaitOutput(startDaemon(Map.of(), Map.of()), "A repair is needed for index.search");

        assertThat(command(
                                "repair",
                                "--settle=0",
                                workerProperties(Map.of(), Map.of()).toString())
                        .awaitExit(PATIENCE))
                .isZero();
        assertIndexEqualsGraph();
        assertThat(second.repairsNeeded()).isEmpty();
    }
}
