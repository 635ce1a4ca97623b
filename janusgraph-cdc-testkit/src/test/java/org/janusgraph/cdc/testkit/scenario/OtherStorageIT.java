package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.SearchBarrier;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine and the scans through JanusGraph's own storage API. */
class OtherStorageIT extends Scenario {
    @TempDir
    Path directory;

    private Map<String, Object> on(String backEnd) {
        return Map.of("storage.backend", backEnd, "storage.directory", directory.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"berkeleyje", "inmemory"})
    @Tag("core")
    void backfillVerifyRepairAndTheBarrierWork(String backEnd) {
        graph = fixture.open(Mode.CDC_ONLY, on(backEnd));
        RandomWorkload.defineSchema(graph);
        RandomWorkload workload = new RandomWorkload(graph, 13);
        MixedIndexRepair tools = closeLater(MixedIndexRepair.of(graph));
        ScanOptions atOnce = new ScanOptions().settleTime(Duration.ZERO).allowMassDelete(true);
        workload.commit(60);
        // More rows than one listing takes, and more cells in one row than one read does.
        Vertex hub = graph.addVertex("age", 1);
        IntStream.range(0, 500).forEach(n -> hub.addEdge("multi", graph.addVertex("age", n), "rank", n));
        graph.tx().commit();

        tools.backfill(atOnce);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();

        workload.commit(30);
        assertThat(tools.verify(atOnce).drift())
                .isPositive()
                .isEqualTo(Oracle.differences(graph, fixture).size());
        tools.repair(atOnce);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();

        graph.vertices(hub.id()).next().remove();
        closeLater(new SearchBarrier(graph)).commitAndAwait(PATIENCE);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
        assertThat(tools.verify(atOnce).drift()).isZero();
    }

    @Test
    void commandsWorkOnAStockBerkeleyGraphAndMakeNoneForAWrongFolder() {
        openWithSchema(Mode.CDC_OFF, on("berkeleyje"));
        Object ada = addVertex("name", "Ada");
        addVertex("name", "Charles");
        graph.close();
        stack.search()
                .request("DELETE", fixture.esIndex("people") + "/_doc/" + IndexRecordUtil.element2String(ada), null);
        String file =
                fixture.writeGraphProperties(Mode.CDC_OFF, on("berkeleyje")).toString();

        assertThat(run(1, "verify", "--settle", "0", file)).contains("2 expected, 1 missing");
        run(0, "repair", "--settle", "0", file);
        assertThat(document("people", ada).path("name").asText()).isEqualTo("Ada");

        Path wrong = directory.resolve("misspelt");
        Path other = fixture.writeGraphProperties(
                Mode.CDC_OFF, Map.of("storage.backend", "berkeleyje", "storage.directory", wrong));
        assertThat(run(2, "verify", other.toString())).contains("there is no graph in " + wrong);
        assertThat(wrong).doesNotExist();
    }
}
