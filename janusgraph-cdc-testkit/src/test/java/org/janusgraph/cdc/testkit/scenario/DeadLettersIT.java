package org.janusgraph.cdc.testkit.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.ObjectArrays;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.oracle.Difference;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One bad document or record is set aside. A bad topic stops the worker. */
class DeadLettersIT extends Scenario {
    private static final byte[] AVRO = {0, 0, 0, 0, 7, 2, 16, 4};

    @Test
    void refusedDocumentsAreListedAndReplayedWhileTheRestFlows() {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        proxy.respond(request -> request.body().length() > 100_000, 413);
        Map<String, Object> limited = new HashMap<>(proxy.graphOverrides());
        limited.put("index.search.elasticsearch.bulk-chunk-size-limit-bytes", 200_000);
        Vertex tooLong = graph.addVertex("name", "x".repeat(40_000));
        Vertex tooLargeForServer = graph.addVertex("tags", "word ".repeat(30_000));
        Vertex tooLargeForClient = graph.addVertex("tags", "word ".repeat(50_000));
        Edge notANumber = tooLong.addEdge("met", tooLong, "weight", Double.NaN);
        IntStream.range(0, 50).forEach(age -> graph.addVertex("age", age));
        graph.tx().commit();

        CdcIndexUpdateWorker worker = embedWorker(fixture.open(Mode.CDC_OFF, limited), Map.of());
        fixture.awaitConsumed(PATIENCE);
        worker.close();
        assertThat(Oracle.differences(graph, fixture))
                .extracting(Difference::documentId)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(tooLong, tooLargeForServer, tooLargeForClient, notANumber)
                                .map(element -> IndexRecordUtil.element2String(element.id()))
                                .toList());
        String properties = workerProperties(Map.of(), Map.of()).toString();
        assertThat(deadLetters(1, properties) + deadLetters(1, "--json", properties))
                .contains("status 400")
                .doesNotContain("NaN", "120, 120");
        assertThat(deadLetters(1, "--show-values", properties))
                .contains("element " + tooLong.id() + " in index people", "immense term")
                .contains("element " + notANumber.id() + " in index links", "finite values")
                .contains("element " + tooLargeForServer.id(), "status 413")
                .contains("element " + tooLargeForClient.id(), "bulk-chunk-size-limit-bytes")
                .contains("4 dead letters");

        assertThat(deadLetters(1, "--replay", properties)).contains("2 resolved, 2 dead letters");
        change(tooLong.id(), Vertex::remove);
        assertThat(deadLetters(0, "--replay", properties)).contains("2 resolved, 0 dead letters");
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    @Tag("core")
    void unreadableRecordAndStoredValueAreSetAside() {
        openWithSchema(Mode.CDC_ONLY);
        Object damaged = addVertex("name", "Ada");
        embedWorker();
        assertIndexEqualsGraph();

        new RawTopic(fixture).send(null, "{\"after\": oops".getBytes(UTF_8));
        ByteBuffer row =
                ((StandardJanusGraph) graph).getIDManager().getKey(damaged).asByteBuffer();
        String table = fixture.keyspace() + ".edgestore";
        Row name = stack.cql()
                .execute("SELECT column1, value FROM " + table + " WHERE key = ? AND column1 >= 0x40", row)
                .one();
        String overwrite = "INSERT INTO " + table + " (key, column1, value) VALUES (?, ?, ?)";
        stack.cql().execute(overwrite, row, name.getByteBuffer(0), ByteBuffer.wrap(new byte[] {0x7F}));
        Object healthy = addVertex("name", "Charles");
        fixture.awaitConsumed(PATIENCE);

        assertThat(document("people", healthy).isMissingNode()).isFalse();
        assertThat(document("people", damaged).path("name").asText()).isEqualTo("Ada");
        assertThat(deadLetters())
                .hasSize(2)
                .anyMatch(letter -> letter.subject().equals(damaged.toString())
                        && letter.reason().contains("unreadable stored value"))
                .anyMatch(letter -> letter.subject().startsWith(fixture.topic())
                        && new String(letter.recordPart("value"), UTF_8).contains("oops"));

        stack.cql().execute(overwrite, row, name.getByteBuffer(0), name.getByteBuffer(1));
        assertIndexEqualsGraph();
        eventually(() -> assertThat(deadLetters()).extracting(DeadLetter::index).containsExactly((String) null));
        String properties = workerProperties(Map.of(), Map.of()).toString();
        assertThat(deadLetters(1, "--replay", properties)).contains("0 resolved, 1 dead letter");
        assertThat(deadLetters(0, "--discard-unreadable", properties)).contains("1 resolved, 0 dead letters");
    }

    @Test
    @Tag("slow")
    void offsetWaitsUntilTheLetterIsInKafka() throws Exception {
        openWithSchema(Mode.CDC_ONLY);
        String letters = fixture.keyspace() + "-letters";
        stack.admin()
                .createTopics(List.of(new NewTopic(letters, 1, (short) 1).configs(Map.of("max.message.bytes", "1"))))
                .all()
                .get();
        ChildJvm worker = startDaemon(Map.of(), Map.of("cdc.dead-letter-topic", letters));
        assertIndexEqualsGraph();

        Object refused = addVertex("name", "x".repeat(40_000));
        awaitOutput(worker, "Kafka topic " + letters + " is unavailable");
        assertOffsetsAreHeld(capturedEnds());

        AlterConfigOp lift =
                new AlterConfigOp(new ConfigEntry("max.message.bytes", "100000"), AlterConfigOp.OpType.SET);
        stack.admin()
                .incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, letters), List.of(lift)))
                .all()
                .get();
        fixture.awaitConsumed(PATIENCE);
        assertThat(deadLetters(
                        1,
                        workerProperties(Map.of(), Map.of("cdc.dead-letter-topic", letters))
                                .toString()))
                .contains("element " + refused + " in index people", "1 dead letter in " + letters);
        change(refused, vertex -> vertex.property("name", "short"));
        assertIndexEqualsGraph();
        assertThat(worker.output())
                .contains("dead letter(s) sent to " + letters)
                .doesNotContain("xxxx");
    }

    @Test
    void topicInTheWrongFormatStopsTheWorker() throws Exception {
        openWithSchema(Mode.CDC_ONLY);
        String real = new String(new RawTopic(fixture).read().get(0).value(), UTF_8);
        assertStopsOn("avro", AVRO, "look like Avro");
        assertStopsOn("table", real.replace("edgestore", "graphindex").getBytes(UTF_8), "carries the table graphindex");
        assertStopsOn(
                "keyspace", real.replace(fixture.keyspace(), "other").getBytes(UTF_8), "carries the keyspace other");
    }

    private void assertStopsOn(String name, byte[] value, String message) throws Exception {
        String topic = fixture.keyspace() + "-" + name;
        stack.admin()
                .createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                .all()
                .get();
        new RawTopic(fixture).sendTo(topic, null, value);

        ChildJvm worker = startDaemon(Map.of(), Map.of("cdc.topics", topic));
        assertThat(worker.awaitExit(PATIENCE)).isEqualTo(2);
        assertThat(worker.output()).contains(message).doesNotContain("\tat ", "dead letter");
        assertThat(stack.admin()
                        .listConsumerGroupOffsets(fixture.groupId())
                        .partitionsToOffsetAndMetadata()
                        .get())
                .isEmpty();
    }

    private String deadLetters(int exitCode, String... args) {
        return run(exitCode, ObjectArrays.concat("dead-letters", args));
    }
}
