package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.Report.Count;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.core.schema.SchemaStatus;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The tools take a new index to ENABLED, or say what keeps it from there. */
class IndexStatesIT extends Scenario {
    private static final Map<String, Object> QUICK_LOG = Map.of("log.janusgraph.read-interval", 1_000);

    private void addKeyWithData() {
        manage(mgmt -> key(mgmt, "born", Integer.class));
        addVertex("name", "Ada", "born", 1815);
        manage(mgmt -> mgmt.addIndexKey(mgmt.getGraphIndex("people"), mgmt.getPropertyKey("born")));
    }

    private void assertEnabledAndWhole() {
        try (JanusGraph fresh = fixture.open(Mode.CDC_OFF)) {
            JanusGraphManagement mgmt = fresh.openManagement();
            assertThat(mgmt.getGraphIndex("people").getIndexStatus(mgmt.getPropertyKey("born")))
                    .isEqualTo(SchemaStatus.ENABLED);
            mgmt.rollback();
            assertThat(Oracle.differences(fresh, fixture)).isEmpty();
        }
    }

    @Test
    void backfillRightAfterAddIndexKeyWaitsAndEnables() {
        openWithSchema(Mode.CDC_ONLY);
        addKeyWithData();

        Report report = closeLater(MixedIndexRepair.of(graph)).backfill(new ScanOptions());

        assertThat(report.total(Count.FAILED)).isZero();
        assertEnabledAndWhole();
    }

    @Test
    void repairRegistersAndEnablesAKeyWhoseInstanceClosedTooSoon() {
        openWithSchema(Mode.CDC_ONLY);
        addKeyWithData();
        graph.close();

        try (MixedIndexRepair tools = MixedIndexRepair.open(fixture.writeGraphProperties(Mode.CDC_OFF, QUICK_LOG))) {
            assertThat(tools.repair(new ScanOptions().settleTime(Duration.ZERO)).total(Count.FAILED))
                    .isZero();
        }

        assertEnabledAndWhole();
    }

    @Test
    @Tag("slow")
    void killedInstanceIsNamedByBackfillDoctorAndStatus() {
        openWithSchema(
                Mode.CDC_ONLY, Map.of("log.janusgraph.read-interval", 1_000, "graph.unique-instance-id", "alive"));
        // All that a killed instance leaves behind.
        ((StandardJanusGraph) graph)
                .getBackend()
                .getGlobalSystemConfig()
                .set("system-registration.killed.startup-time", Instant.now());
        addKeyWithData();
        String file =
                fixture.writeWorkerProperties(Mode.CDC_OFF, QUICK_LOG, Map.of()).toString();

        ChildJvm backfill = command("backfill", file);
        assertThat(run(1, "status", file))
                .containsPattern("links.*ENABLED")
                .containsPattern("PROBLEM.*people.*INSTALLED.*\\[killed]");
        assertThat(run(1, "doctor", file)).containsPattern("FAIL +indexes.*people.*INSTALLED.*\\[killed]");
        assertThat(outputOf(1, backfill)).contains("[killed]");

        manage(mgmt -> mgmt.forceCloseInstance("killed"));
        assertThat(closeLater(MixedIndexRepair.of(graph))
                        .backfill(new ScanOptions())
                        .total(Count.FAILED))
                .isZero();
        assertEnabledAndWhole();
    }

    @Test
    void doctorListsTheIndexesBeforeAdoptionAndNoticesAWriteBlock() {
        openWithSchema(Mode.CDC_OFF);
        stack.search().request("PUT", fixture.esIndex("links") + "/_settings", "{\"index.blocks.write\":true}");

        assertThat(run(1, "doctor", workerProperties(Map.of(), Map.of()).toString()))
                .doesNotContain("none is defined")
                .containsPattern("FAIL +indexes.*links.*index.blocks.write")
                .containsPattern("indexes.*people \\(ENABLED");
    }
}
