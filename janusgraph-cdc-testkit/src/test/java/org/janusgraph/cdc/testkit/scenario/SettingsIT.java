package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcIndexUpdateWorkerMain;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.StockGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.junit.jupiter.api.Test;

/** No mix of settings leaves an index to nobody, and bad ones are refused before anything is consumed. */
class SettingsIT extends Scenario {
    @Test
    void fileSwitchesCdcOnForAnExistingGraph() {
        GraphFixture plain = closeLater(stack.newGraph("existing"));
        plain.open(Mode.CDC_OFF).close();
        assertThat(isCaptured(plain)).isFalse();
        assertThatThrownBy(() -> plain.open(Mode.CDC_ONLY, Map.of("storage.cql.cdc", false)))
                .hasMessageContaining("the edgestore table has CDC off. Set storage.cql.cdc=true");

        plain.open(Mode.CDC_ONLY).close();
        assertThat(isCaptured(plain)).isTrue();
        plain.open(Mode.CDC_OFF).close();
        assertThat(isCaptured(plain)).isTrue();
    }

    @Test
    void managementSwitchesCdcOnForInstancesThatOpenLater() {
        GraphFixture plain = closeLater(stack.newGraph("managed"));
        graph = plain.open(Mode.CDC_OFF);
        manage(mgmt -> {
            mgmt.buildIndex("people", Vertex.class)
                    .addKey(key(mgmt, "name", String.class))
                    .buildMixedIndex("search");
            mgmt.set("storage.cql.cdc", true)
                    .set("index.search.cdc.enabled", true)
                    .set("index.search.cdc.synchronous", false);
        });
        JanusGraphFactory.Builder silent = JanusGraphFactory.build();
        Maps.filterKeys(plain.settings(Mode.CDC_OFF), name -> !name.contains(".cdc"))
                .forEach(silent::set);

        graph = closeLater(silent.open());
        addVertex("name", "Ada");
        assertThat(isCaptured(plain)).isTrue();
        assertThat(stack.search().documents(plain.esIndex("people"))).isEmpty();
    }

    @Test
    void runningWorkerLearnsOfAWriterThatSkipsAnotherIndex() {
        Map<String, Object> two = new HashMap<>(Map.of(
                "index.other.backend",
                "elasticsearch",
                "index.other.hostname",
                fixture.settings(Mode.CDC_OFF).get("index.search.hostname"),
                "index.other.index-name",
                fixture.indexName() + "_other",
                "index.other.cdc.enabled",
                false));
        graph = fixture.open(Mode.DUAL, two);
        manage(mgmt -> mgmt.buildIndex("people", Vertex.class)
                .addKey(key(mgmt, "name", String.class))
                .buildMixedIndex("other"));
        embedWorker();
        fixture.awaitConsumed(PATIENCE);

        two.putAll(Map.of("index.other.cdc.enabled", true, "index.other.cdc.synchronous", false));
        graph = fixture.open(Mode.DUAL, two);
        addVertex("name", "Ada");
        fixture.awaitConsumed(PATIENCE);
        assertThat(stack.search().documents(fixture.indexName() + "_other_people"))
                .hasSize(1);
    }

    @Test
    void badSettingsGiveOneLineAndConsumeNothing() {
        openWithSchema(Mode.CDC_OFF);
        assertRefused(workerProperties(Map.of(), Map.of()), "has CDC enabled. Set index.[X].cdc.enabled=true");
        fixture.open(Mode.CDC_ONLY);
        assertRefused(workerProperties(Map.of(), Map.of("cdc.topic", "x")), "Did you mean cdc.topics?");
        assertRefused(
                workerProperties(Map.of(), Map.of("cdc.graph-config", "absent.properties")),
                "does not exist. Check cdc.graph-config");
        assertRefused(
                workerProperties(Map.of(), Map.of("cdc.topics", "cassandra.other.edgestore")),
                "carries the keyspace other");
        assertThat(fixture.committedOffsets()).isEmpty();
    }

    @Test
    void daemonNeverRunsTheFilesSchemaInitialisation() {
        openWithSchema(Mode.CDC_ONLY);
        Object ada = addVertex("name", "Ada");
        startDaemon(Map.of("schema.init.drop-before-startup", true), Map.of());
        assertIndexEqualsGraph();
        assertThat(document("people", ada).isMissingNode()).isFalse();
    }

    @Test
    void stockAndPatchedJarsTogetherAreRefusedInEitherOrder() {
        String patched = Classpaths.distribution().resolve("lib") + "/*";
        String stock = Classpaths.stockJanusGraph();
        ChildJvm writer = closeLater(ChildJvm.java(
                        patched + File.pathSeparator + stock, StockGraph.class.getName(), newLog())
                .args(fixture.writeGraphProperties(Mode.CDC_OFF, Map.of()).toString())
                .start());
        ChildJvm worker = closeLater(
                ChildJvm.java(stock + File.pathSeparator + patched, CdcIndexUpdateWorkerMain.class.getName(), newLog())
                        .args(workerProperties(Map.of(), Map.of()).toString())
                        .start());

        for (ChildJvm process : List.of(writer, worker)) {
            assertThat(process.awaitExit(PATIENCE)).isNotZero();
            assertThat(process.output())
                    .contains("Both janusgraph-core and janusgraph-core-patches are on the classpath");
        }
    }

    private void assertRefused(Path properties, String message) {
        ChildJvm worker = command("run", properties.toString());
        assertThat(worker.awaitExit(PATIENCE)).isEqualTo(2);
        assertThat(worker.output().lines()).singleElement().asString().contains(message);
    }

    private boolean isCaptured(GraphFixture of) {
        return stack.cql()
                .execute(
                        "SELECT cdc FROM system_schema.tables WHERE keyspace_name = ? AND table_name = 'edgestore'",
                        of.keyspace())
                .one()
                .getBoolean(0);
    }
}
