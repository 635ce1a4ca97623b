package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Cassandra does not keep all of its log for capture. */
class FullCdcRawIT extends Scenario {
    private static final Map<String, String> SMALL =
            Map.of("commitlog_segment_size", "1MiB", "cdc_total_space", "12MiB");

    @BeforeEach
    void restoreCassandraLast() {
        closeLater(() -> {
            fixture.close();
            stack.restartCassandra(Map.of());
        });
    }

    @Test
    @Tag("slow")
    void commitsGoOnAndSegmentsThatCaptureNeverSawAreRepaired() {
        stack.restartCassandra(SMALL);
        openWithSchema(Mode.CDC_ONLY);
        fixture.awaitCaptured();
        // The smaller folder may have cost earlier graphs their segments.
        int earlier = new RawTopic(fixture).losses().size();
        // Cassandra drops segments of this too, but none that capture needs.
        stack.cql().execute("CREATE TABLE " + fixture.keyspace() + ".other (key int PRIMARY KEY, value blob)");
        for (int i = 0; i < 50; i++) {
            stack.cql()
                    .execute(
                            "INSERT INTO " + fixture.keyspace() + ".other (key, value) VALUES (?, ?)",
                            i,
                            ByteBuffer.allocate(400_000));
            Poll.sleep(Duration.ofMillis(100));
        }
        eventually(() -> assertThat(stack.nodes().get(0).cdcRaw()).isDirectoryNotContaining("glob:**.idx"));
        assertThat(new RawTopic(fixture).losses()).hasSize(earlier);

        stack.capture().kill();
        commitPhotos();
        assertThat(doctorUpTo("  table")).contains("cdc_raw is full on [127.0.0.1]");
        stack.capture().start();

        eventually(() -> assertThat(new RawTopic(fixture).losses())
                .hasSize(earlier + 1)
                .last()
                .asString()
                .contains("cdc_raw"));
        embedWorker(graph, Map.of("cdc.sweep.rate", "1000", "cdc.sweep.pause-ms", "3600000"));
        Oracle.awaitIndexEqualsGraph(graph, fixture, PATIENCE);
    }

    @Test
    @Tag("slow")
    void doctorNamesTheSetUpThatFailsCommits() {
        Map<String, String> blocking = new HashMap<>(SMALL);
        blocking.put("cdc_block_writes", "true");
        blocking.put("cdc_on_repair_enabled", "true");
        stack.restartCassandra(blocking);
        openWithSchema(Mode.CDC_ONLY, Map.of("storage.write-time", 1_000));
        assertThat(doctorUpTo("  table"))
                .contains("FAIL  nodes", "fails commits", "cdc_block_writes: false", "cdc_on_repair_enabled: false");

        stack.capture().kill();
        assertThatThrownBy(this::commitPhotos).hasStackTraceContaining("WriteFailureException");

        assertThat(doctorUpTo("  workers"))
                .contains("cdc_raw is full on", "failed the probe's write")
                .doesNotContain("user");
    }

    @Test
    @Tag("slow")
    void nodeThatRanWithCdcOffIsRepaired() {
        openWithSchema(Mode.CDC_ONLY);
        fixture.awaitCaptured();

        stack.restartCassandra(Map.of("cdc_enabled", "false"));
        eventually(() -> assertThat(stack.capture().isRunning()).isFalse());
        assertThat(stack.capture().output()).contains("Cassandra runs with CDC off");
        stack.restartCassandra(Map.of());

        eventually(() -> assertThat(new RawTopic(fixture).losses()).isNotEmpty());
    }

    private void commitPhotos() {
        for (int i = 0; i < 100; i++) {
            addVertex("name", "photo " + i, "photo", noise(200_000));
        }
    }

    private String doctorUpTo(String link) {
        ChildJvm doctor = command("doctor", workerProperties(Map.of(), Map.of()).toString());
        awaitOutput(doctor, link);
        doctor.kill();
        return doctor.output();
    }
}
