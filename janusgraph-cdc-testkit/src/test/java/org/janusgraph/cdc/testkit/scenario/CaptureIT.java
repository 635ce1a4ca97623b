package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Connector;
import org.janusgraph.cdc.testkit.stack.Http;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Our launcher closes each of the connector's losses, or has the workers repair it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CaptureIT extends CaptureFaults {
    @Override
    Connector connector() {
        return Connector.OURS;
    }

    @Override
    void judge(IntSupplier missing) {
        eventually(() -> assertThat(missing.getAsInt()).isZero());
        eventually(() -> assertThat(Http.get(stack.capture().port(), "/health").statusCode())
                .isEqualTo(200));
    }

    @Override
    void whileKafkaIsDown() {
        assertThat(Http.get(stack.capture().port(), "/health")).satisfies(reply -> {
            assertThat(reply.statusCode()).isEqualTo(503);
            assertThat(reply.body()).contains("Stuck for", "Kafka");
        });
        assertThat(metric("lag_seconds")).isGreaterThan(2);
        assertThat(metric("backlog_bytes")).isPositive();
        assertThat(metric("raw_used_bytes")).isPositive().isLessThan(metric("raw_limit_bytes"));
    }

    @Override
    void afterCassandraRestart(Path index) {
        eventually(() -> assertThat(index).doesNotExist());
        assertThat(stack.capture().output())
                .doesNotContain(index.getFileName().toString().replace("_cdc.idx", ".log"));
    }

    @Test
    @Tag("slow")
    void whatCannotBeDeliveredIsKeptAndMakesTheWorkerRepair() throws IOException {
        openWithSchema(Mode.CDC_ONLY);
        Map<String, String> repairing = Map.of("cdc.sweep.rate", "200");
        CdcIndexUpdateWorker worker = embedWorker(graph, repairing);
        assertIndexEqualsGraph();

        stack.capture().kill();
        addVertex("name", "a needle in the log");
        Path damaged = damageSegmentAt("a needle in");
        stack.capture().start();
        Oracle.awaitIndexEqualsGraph(graph, fixture, PATIENCE);
        assertThat(Path.of(damaged.getParent() + "_capture", "error").resolve(damaged.getFileName()))
                .exists();
        assertThat(metric("kept_segments")).isPositive();
        assertThat(stack.capture().output())
                .contains("Could not deliver all of " + damaged.getFileName())
                .doesNotContain("needle");
        eventually(() -> assertThat(worker.repairsNeeded()).isEmpty());
        worker.close();

        // With cdc_block_writes off, a full cdc_raw loses its oldest segment.
        CdcIndexUpdateWorker listening = embedWorker();
        fixture.awaitCaptured();
        stack.capture().kill();
        Files.delete(completeSegment());
        stack.capture().start();
        eventually(() ->
                assertThat(listening.repairsNeeded().get("search")).contains("deleted before Kafka had all of it"));

        // A limit that is lowered while capture runs, to less than its batches.
        AlterConfigOp limit =
                new AlterConfigOp(new ConfigEntry("max.message.bytes", "20000"), AlterConfigOp.OpType.SET);
        Futures.getUnchecked(stack.admin()
                .incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, fixture.topic()), List.of(limit)))
                .all());
        int losses = new RawTopic(fixture).losses().size();
        Object large = addVertex("name", "Ada", "photo", noise(400_000), "a", noise(12_000), "b", noise(12_000));
        fixture.awaitConsumed(PATIENCE);
        assertThat(document("people", large).isMissingNode()).isFalse();
        assertThat(new RawTopic(fixture).losses()).hasSize(losses);
    }

    @Test
    void damagedSyncMarkerBlocksNothingAndOtherTablesAreSentToo() throws IOException {
        openGraph();
        String table = fixture.keyspace() + ".orders";
        double losses = metric("losses_total");
        stack.capture().pause();
        stack.cql().execute("CREATE TYPE " + fixture.keyspace() + ".money (cents int)");
        stack.cql()
                .execute("CREATE TABLE " + table
                        + " (id int, line int, price frozen<money>, gone text, note text static, PRIMARY KEY (id, line))"
                        + " WITH CLUSTERING ORDER BY (line DESC) AND cdc = true");
        stack.cql().execute("INSERT INTO " + table + " (id, line, price, gone) VALUES (1, 2, {cents: 4711}, 'x')");
        stack.cql().execute("ALTER TABLE " + table + " DROP gone");
        stack.capture().resume();
        fixture.awaitCaptured();
        // A record for a topic that was only just made can arrive after the probe.
        eventually(() -> assertThat(new RawTopic(fixture).read("cassandra." + table))
                .anyMatch(record -> RawTopic.value(record).toString().contains("4711")));
        assertThat(metric("losses_total")).isEqualTo(losses);

        stack.capture().kill();
        // The first marker follows a header of 20 bytes.
        Path damaged = damageSegment(bytes -> 25);
        stack.capture().start();
        fixture.awaitCaptured();
        assertThat(damaged).doesNotExist();
        assertThat(metric("losses_total")).isPositive();
    }

    @Test
    void rowKeepsToOnePartitionAndASegmentGoesOnceKafkaHasIt() throws IOException {
        graph = fixture.open(Mode.CDC_ONLY);
        RandomWorkload.defineSchema(graph);
        new RandomWorkload(graph, 3).commit(20);

        Map<JsonNode, Set<Integer>> partitionsByRow = new RawTopic(fixture)
                .read().stream()
                        .collect(Collectors.groupingBy(
                                record -> RawTopic.value(record).at("/after/key/value"),
                                Collectors.mapping(ConsumerRecord::partition, Collectors.toSet())));
        assertThat(partitionsByRow.values()).allMatch(partitions -> partitions.size() == 1);
        assertThat(Set.copyOf(partitionsByRow.values())).hasSize(12);

        stack.kafka().pause();
        addVertex("name", "Ada");
        Path log = completeSegment();
        await().during(Duration.ofSeconds(1)).until(() -> Files.exists(log));
        stack.kafka().resume();
        eventually(() -> assertThat(log).doesNotExist());
    }

    private double metric(String name) {
        return Http.metric(stack.capture().port(), "janusgraph_cdc_capture_" + name);
    }
}
