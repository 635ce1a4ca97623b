package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Server;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code doctor} and {@code status}. */
class DoctorIT extends Scenario {
    @Test
    void healthyChainPassesAndEachBrokenLinkIsNamedWithItsFix() throws Exception {
        openWithSchema(Mode.CDC_ONLY);
        addVertex("name", "Ada");
        CdcIndexUpdateWorker worker = embedWorker(graph, Map.of("cdc.sweep.rate", "200", "cdc.sweep.pause-ms", "1000"));
        assertIndexEqualsGraph();
        String file =
                fixture.writeWorkerProperties(Mode.CDC_ONLY, Map.of(), Map.of()).toString();

        assertThat(run(0, "doctor", file).lines())
                .hasSize(10)
                .allMatch(line -> line.startsWith("OK"))
                .anyMatch(line -> line.matches(".*from Cassandra to Kafka in \\d+ ms"));
        JsonNode status = new ObjectMapper().readTree(run(0, "status", "--json", file));
        assertThat(status.at("/workers/0/partitions")).hasSize(12);
        assertThat(status.path("lag_seconds").asDouble(-1)).isBetween(0.0, 10.0);
        assertThat(status.path("indexes").findValuesAsText("documents")).containsExactlyInAnyOrder("1", "0");
        assertThat(status.path("last_sweep").asText()).contains("66 of 66 parts: 1 expected");

        worker.close();
        addVertex("name", "Charles");
        fixture.awaitCaptured();
        ChildJvm watch = command("status", "--watch", file);
        eventually(() -> assertThat(watch.output())
                .containsPattern("(?s)No worker is running.*lag +[1-9]\\d* events, [1-9].*No worker is running"));
        watch.kill();

        // With this, an instance opens as one on the stock jars does: it writes no markers.
        manage(mgmt ->
                List.of("enabled", "managed", "synchronous").forEach(key -> mgmt.remove("index.search.cdc." + key)));
        fixture.open(Mode.CDC_OFF, Map.of("graph.unique-instance-id", "straggler"));
        stack.cql().execute("ALTER TABLE " + fixture.keyspace() + ".edgestore WITH cdc = false");
        stack.search().request("DELETE", fixture.esIndex("links"), null);
        AlterConfigOp brief = new AlterConfigOp(new ConfigEntry("retention.ms", "3600000"), AlterConfigOp.OpType.SET);
        stack.admin()
                .incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, fixture.topic()), List.of(brief)))
                .all()
                .get();

        assertThat(run(1, "doctor", file))
                .contains("[straggler] are on the stock jars", "forceCloseInstance")
                .contains("edgestore has CDC off", "WITH cdc = true")
                .contains("only 60 minutes", "--add-config retention.ms")
                .contains("did not reach", "janusgraph-cdc capture")
                .contains("has no worker", "janusgraph-cdc run")
                .contains("_links does not exist", "janusgraph-cdc repair");
    }

    @Test
    void linesAreTrueBeforeAdoptionAndOnAQuietGraphWithNoTopic() throws Exception {
        openWithSchema(Mode.CDC_OFF);
        String file = workerProperties(Map.of(), Map.of()).toString();
        assertThat(run(1, "doctor", file))
                .contains("people (ENABLED, 0 documents), links (ENABLED, 0 documents) are defined, and not under CDC");

        graph.close();
        graph = fixture.open(Mode.CDC_ONLY);
        fixture.awaitCaptured();
        stack.capture().kill();
        stack.admin().deleteTopics(List.of(fixture.topic())).all().get();
        stack.capture().start();
        ChildJvm doctor = command("doctor", file);
        startDaemon(Map.of(), Map.of());

        assertThat(outputOf(0, doctor).lines()).allMatch(line -> line.startsWith("OK"));
    }

    /** A server that takes connections and never answers is the slowest way to be down. */
    @Test
    @Tag("slow")
    void endsWithin30SecondsWhenNothingAnswers() {
        String file = workerProperties(Map.of(), Map.of()).toString();
        stack.servers().forEach(Server::pause);

        ChildJvm doctor = command("doctor", file);

        assertThat(doctor.awaitExit(Duration.ofSeconds(30))).isOne();
        assertThat(doctor.output())
                .contains("FAIL  graph", "Start Cassandra", "FAIL  topic", "Start Kafka", "SKIP  capture")
                .doesNotContain("\tat ");
    }
}
