package org.janusgraph.cdc.testkit.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A statement that was prepared while the table had CDC off does not make Cassandra keep its writes for capture. */
class PreparedStatementsIT extends Scenario {
    @Test
    @Tag("core")
    void captureDeliversAfterAPersonsAlterWithNoRestartAndNoWorker() {
        openWithSchema(Mode.CDC_OFF);
        addVertex("name", "Ada");

        alter("cdc = true");
        eventually(() -> assertThat(new RawTopic(fixture).losses()).isNotEmpty());

        awaitInKafka(commitInASegmentOfItsOwn());
    }

    @Test
    void instanceThatOpensLaterNeedsNobodyToAlterTheTableAgain() {
        stopCaptures();
        openWithSchema(Mode.CDC_OFF);
        alter("cdc = true");

        graph = fixture.open(Mode.CDC_ONLY, Map.of("storage.cql.cdc", false));
        List<Object> vertices = commitInASegmentOfItsOwn();

        stack.startStoppedServers();
        awaitInKafka(vertices);
    }

    @Test
    @Tag("slow")
    void doctorSeesTheStateAndAWorkerEndsItAndRepairs() {
        openWithSchema(Mode.CDC_ONLY);
        CdcIndexUpdateWorker first = embedWorker();
        assertIndexEqualsGraph();
        first.close();
        stopCaptures();
        // The change of gc_grace_seconds stands for a node's restart: statements are prepared again, with CDC off.
        alter("cdc = false AND gc_grace_seconds = 500000");
        addVertex("name", "Ada");
        alter("cdc = true");
        commitInASegmentOfItsOwn();

        ChildJvm doctor = command("doctor", workerProperties(Map.of(), Map.of()).toString());
        awaitOutput(doctor, "  topic");
        assertThat(doctor.output()).contains("FAIL  table", "gc_grace_seconds = 500001");
        doctor.kill();

        embedWorker(graph, Map.of("cdc.sweep.rate", "200", "cdc.sweep.pause-ms", "3600000", "cdc.heartbeat-ms", "200"));
        eventually(() -> assertThat(gcGrace()).isEqualTo(500_001));
        stack.startStoppedServers();
        eventually(() -> assertThat(new RawTopic(fixture).losses()).anyMatch(loss -> loss.contains("was altered")));
        Oracle.awaitIndexEqualsGraph(graph, fixture, PATIENCE);
        assertThat(gcGrace()).isEqualTo(500_001);
    }

    @Test
    void newGraphHasItsTopicAtOnceAndNeedsNoRepair() {
        graph = fixture.open(Mode.CDC_ONLY);
        eventually(() -> assertThat(fixture.endOffsets()).hasSize(12));
        int renewed = gcGrace();

        graph = fixture.open(Mode.CDC_ONLY);
        awaitInKafka(commitInASegmentOfItsOwn());

        assertThat(new RawTopic(fixture).losses()).isEmpty();
        assertThat(gcGrace()).isEqualTo(renewed);
    }

    private void stopCaptures() {
        stack.nodes().forEach(node -> node.capture().kill());
    }

    private void alter(String options) {
        stack.cql().execute("ALTER TABLE " + fixture.keyspace() + ".edgestore WITH " + options);
    }

    private int gcGrace() {
        return stack.cql()
                .execute(
                        "SELECT gc_grace_seconds FROM system_schema.tables WHERE keyspace_name = ? AND table_name = 'edgestore'",
                        fixture.keyspace())
                .one()
                .getInt(0);
    }

    private List<Object> commitInASegmentOfItsOwn() {
        CommitLog.beginNewSegment(fixture);
        List<Object> vertices =
                IntStream.range(0, 20).mapToObj(i -> addVertex("name", "v" + i)).toList();
        CommitLog.beginNewSegment(fixture);
        return vertices;
    }

    private void awaitInKafka(List<Object> vertices) {
        List<String> rows = vertices.stream()
                .map(((StandardJanusGraph) graph).getIDManager()::getKey)
                .map(row -> Base64.getEncoder().encodeToString(row.getBytes(0, row.length())))
                .toList();
        eventually(() -> assertThat(new RawTopic(fixture)
                        .read(fixture.topic()).stream()
                                .map(record -> new String(record.key(), UTF_8))
                                .toList()
                                .toString())
                .contains(rows));
    }
}
