package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.tinkerpop.gremlin.structure.T;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.Report.Count;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.junit.jupiter.api.Test;

/** Two keyspaces that were given one {@code index-name}. */
class TwoGraphsOneIndexIT extends Scenario {
    private static final Map<String, Object> OWN_IDS = Map.of("graph.set-vertex-id", true);

    private static ScanOptions atOnce() {
        return new ScanOptions().settleTime(Duration.ZERO);
    }

    private void addPeople(String name, int from, int to) {
        IDManager ids = ((StandardJanusGraph) graph).getIDManager();
        IntStream.range(from, to).forEach(n -> graph.addVertex(T.id, ids.toVertexId(n), "name", name));
        graph.tx().commit();
    }

    /** The second graph has the ids in that range, and the first has 1 to 99. Returns the first one's tools. */
    private MixedIndexRepair shareWith(int from, int to) {
        openWithSchema(Mode.CDC_OFF, OWN_IDS);
        addPeople("first", 1, 100);
        MixedIndexRepair tools = closeLater(MixedIndexRepair.of(graph));
        GraphFixture first = fixture;
        fixture = closeLater(stack.newGraph("second"));
        openWithSchema(Mode.CDC_OFF, Map.of("graph.set-vertex-id", true, "index.search.index-name", first.indexName()));
        addPeople("second", from, to);
        fixture = first;
        return tools;
    }

    @Test
    void repairAndBackfillOfTheLargerDeleteNothingOfTheSmaller() {
        MixedIndexRepair larger = shareWith(100, 120);
        Map<String, JsonNode> before = stack.search().documents(fixture.esIndex("people"));

        for (Report report : List.of(
                larger.repair(atOnce()), larger.repair(atOnce().allowMassDelete(true)), larger.backfill(atOnce()))) {
            assertThat(report.total(Count.FAILED)).isEqualTo(20);
            assertThat(report.withoutValues().toString()).contains("another graph", "second");
        }
        assertThat(stack.search().documents(fixture.esIndex("people"))).isEqualTo(before);
    }

    @Test
    void documentUnderAnIdThatBothHaveIsNotOverwritten() {
        MixedIndexRepair larger = shareWith(1, 3);
        Map<String, JsonNode> before = stack.search().documents(fixture.esIndex("people"));

        for (Report report : List.of(larger.repair(atOnce()), larger.backfill(atOnce()))) {
            assertThat(report.total(Count.FAILED)).isEqualTo(2);
            assertThat(report.examples("people"))
                    .anyMatch(example -> example.toString().contains("second"));
        }
        assertThat(stack.search().documents(fixture.esIndex("people"))).isEqualTo(before);
    }

    @Test
    void idsThatThisGraphNeverGaveOutAreNotDeletedUnasked() {
        openWithSchema(Mode.CDC_OFF);
        IDManager ids = ((StandardJanusGraph) graph).getIDManager();
        IntStream.range(0, 100).forEach(age -> graph.addVertex("age", age));
        graph.tx().commit();
        // As a graph in another cluster would write them. Ours has used two of these partitions at most.
        for (int partition = 1; partition <= 20; partition++) {
            long id = ids.getVertexID(5_000, partition, IDManager.VertexIDType.NormalVertex);
            stack.search()
                    .request(
                            "PUT",
                            fixture.esIndex("people") + "/_doc/" + IndexRecordUtil.element2String(id),
                            "{\"age\":1}");
        }
        MixedIndexRepair tools = closeLater(MixedIndexRepair.of(graph));

        assertThat(tools.repair(atOnce()).withoutValues().toString()).contains("never gave out", "--allow-mass-delete");
        ChildJvm worker = startDaemon(
                Map.of("index.search.cdc.enabled", true, "storage.cql.cdc", true),
                Map.of("cdc.sweep.rate", "1000", "cdc.sweep.pause-ms", "100"));
        awaitOutput(worker, "never gave out");
        worker.kill();
        assertThat(stack.search().documents(fixture.esIndex("people"))).hasSize(120);

        tools.repair(atOnce().allowMassDelete(true));
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void repairAfterCdcIsTurnedOffRemovesOurAlias() {
        openWithSchema(Mode.DUAL);
        addVertex("name", "Ada");
        CdcIndexUpdateWorker worker = embedWorker();
        assertIndexEqualsGraph();
        worker.close();
        String aliases = fixture.esIndex("*") + "/_alias";
        assertThat(stack.search().request("GET", aliases, null).toString()).contains("_CDC_");
        manage(mgmt ->
                List.of("enabled", "managed", "synchronous").forEach(key -> mgmt.remove("index.search.cdc." + key)));

        closeLater(MixedIndexRepair.of(fixture.open(Mode.CDC_OFF))).repair(atOnce());

        assertThat(stack.search().request("GET", aliases, null).toString()).doesNotContain("_CDC_");
    }
}
