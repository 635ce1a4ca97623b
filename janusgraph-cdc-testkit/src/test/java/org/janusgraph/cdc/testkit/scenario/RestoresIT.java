package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Offsets;
import org.janusgraph.core.JanusGraphFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The graph, the topic or an index is replaced or set back, and the worker repairs with nobody telling it. */
class RestoresIT extends Scenario {
    /** The worker's own repairs are on. Its first sweep would come after ten minutes, so that hides nothing. */
    private static final Map<String, String> REPAIRING = Map.of("cdc.sweep.rate", "200");

    private static final List<String> TABLES =
            List.of("edgestore", "graphindex", "janusgraph_ids", "system_properties");

    @ParameterizedTest
    @ValueSource(ints = {32, 8})
    @Tag("core")
    void graphMadeAnewIsReadByItsOwnSchemaAndSettings(int maxPartitions) throws Exception {
        openWithAge(Integer.class, 32);
        addVertex("age", 7);
        ChildJvm worker = startDaemon(Map.of(), REPAIRING);
        assertIndexEqualsGraph();

        JanusGraphFactory.drop(graph);
        openWithAge(Long.class, maxPartitions);
        LongStream.of(40, 41, 42).forEach(age -> addVertex("age", age));

        awaitRepaired();
        assertThat(stack.search().documents(fixture.esIndex("people")).values())
                .as(worker.output())
                .map(document -> document.path("age").asInt())
                .containsExactlyInAnyOrder(40, 41, 42);
        assertThat(deadLetters()).isEmpty();
    }

    private void openWithAge(Class<?> type, int maxPartitions) {
        graph = fixture.open(Mode.CDC_ONLY, Map.of("cluster.max-partitions", maxPartitions));
        manage(mgmt -> mgmt.buildIndex("people", Vertex.class)
                .addKey(key(mgmt, "age", type))
                .buildMixedIndex("search"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Tag("slow")
    void graphSetBackLosesItsLaterDocumentsAndKeys(boolean workerStaysUp) {
        openWithSchema(Mode.CDC_ONLY);
        addVertex("name", "Ada");
        graph.close();
        Map<String, List<Row>> backup = ImmutableMap.copyOf(Maps.toMap(
                TABLES,
                table -> stack.cql()
                        .execute("SELECT key, column1, value FROM " + fixture.keyspace() + "." + table)
                        .all()));

        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> mgmt.addIndexKey(mgmt.getGraphIndex("people"), key(mgmt, "height", Integer.class)));
        IntStream.range(0, 20).forEach(n -> addVertex("name", "lost " + n, "height", n));
        ChildJvm worker = startDaemon(Map.of(), REPAIRING);
        assertIndexEqualsGraph();
        graph.close();

        if (workerStaysUp) {
            worker.pause();
        } else {
            worker.kill();
        }
        backup.forEach((table, rows) -> {
            String name = fixture.keyspace() + "." + table;
            stack.cql().execute("TRUNCATE " + name);
            rows.forEach(row -> stack.cql()
                    .execute(
                            "INSERT INTO " + name + " (key, column1, value) VALUES (?, ?, ?)",
                            row.getByteBuffer(0),
                            row.getByteBuffer(1),
                            row.getByteBuffer(2)));
        });
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> mgmt.addIndexKey(mgmt.getGraphIndex("people"), key(mgmt, "town", String.class)));
        addVertex("town", "London");
        if (workerStaysUp) {
            worker.resume();
        } else {
            startDaemon(Map.of(), REPAIRING);
        }

        awaitRepaired();
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    @Tag("core")
    void writesOfADeletedTopicArrive() throws Exception {
        openWithSchema(Mode.CDC_ONLY);
        CdcIndexUpdateWorker worker = embedWorker();
        assertIndexEqualsGraph();
        worker.close();
        addVertex("name", "only in the old topic");
        fixture.awaitCaptured();

        stack.admin().deleteTopics(List.of(fixture.topic())).all().get();
        eventually(() -> fixture.createTopic(12));
        ChildJvm second = startDaemon(Map.of(), REPAIRING);

        awaitOutput(second, "the topic " + fixture.topic() + " was deleted and made anew");
        awaitRepaired();
    }

    @Test
    void partitionThatWasCutShortAndHasGrownAgainIsNoticed() throws Exception {
        openWithSchema(Mode.CDC_ONLY);
        RawTopic raw = new RawTopic(fixture);
        ConsumerRecord<byte[], byte[]> any = raw.read().get(0);
        // Not the topic that capture writes to, since capture would tell of the loss itself.
        String topic = fixture.keyspace() + "-copy";
        stack.admin()
                .createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                .all()
                .get();
        IntStream.range(0, 3).forEach(n -> raw.sendTo(topic, any.key(), any.value()));
        CdcIndexUpdateWorker first = embedWorker(graph, Map.of("cdc.topics", topic));
        eventually(() -> assertThat(new Offsets(stack.admin(), topic).committed(fixture.groupId()))
                .containsValue(3L));
        first.close();

        // What a leader that never had these records looks like.
        stack.kafka().kill();
        Files.write(stack.workDir().resolve("kafka/data/" + topic + "-0/" + "0".repeat(20) + ".log"), new byte[0]);
        stack.kafka().start();
        IntStream.range(0, 5).forEach(n -> raw.sendTo(topic, any.key(), any.value()));

        CdcIndexUpdateWorker second = embedWorker(graph, Map.of("cdc.topics", topic));
        eventually(() -> assertThat(second.repairsNeeded().get("search")).contains("Kafka no longer has offset 3"));
    }

    @Test
    @Tag("core")
    void indexRestoredWhileNoWorkerRanIsRepaired() {
        openWithSchema(Mode.CDC_ONLY);
        List<Object> removed = IntStream.range(0, 10)
                .mapToObj(n -> addVertex("name", "removed " + n))
                .toList();
        CdcIndexUpdateWorker first = embedWorker();
        assertIndexEqualsGraph();
        String snapshot = snapshotOfPeople();
        removed.forEach(id -> change(id, Vertex::remove));
        addVertex("name", "added");
        assertIndexEqualsGraph();
        first.close();

        stack.search().request("POST", fixture.esIndex("people") + "/_close", null);
        stack.search().request("POST", snapshot + "/_restore?wait_for_completion=true", "{}");
        assertThat(Oracle.differences(graph, fixture)).hasSize(11);
        embedWorker(graph, REPAIRING);

        awaitRepaired();
    }

    @Test
    void copyRestoredUnderAnotherNameStallsNothingAndStaysAsItWas() {
        openWithSchema(Mode.CDC_ONLY);
        Object ada = addVertex("name", "Ada");
        embedWorker();
        assertIndexEqualsGraph();
        String copy = "copy-" + fixture.indexName();
        stack.search()
                .request(
                        "POST",
                        snapshotOfPeople() + "/_restore?wait_for_completion=true",
                        "{\"rename_pattern\":\".+\",\"rename_replacement\":\"" + copy + "\"}");

        change(ada, vertex -> vertex.property("name", "Ada Lovelace"));

        assertIndexEqualsGraph();
        assertThat(stack.search().documents(copy).values())
                .map(document -> document.path("name").asText())
                .containsExactly("Ada");
    }

    private String snapshotOfPeople() {
        String repository = "_snapshot/" + fixture.indexName();
        stack.search()
                .request(
                        "PUT",
                        repository,
                        "{\"type\":\"fs\",\"settings\":{\"location\":\"" + fixture.indexName() + "\"}}");
        stack.search()
                .request(
                        "PUT",
                        repository + "/one?wait_for_completion=true",
                        "{\"indices\":\"" + fixture.esIndex("people") + "\",\"include_global_state\":false}");
        return repository + "/one";
    }

    private void awaitRepaired() {
        fixture.awaitConsumed(PATIENCE);
        eventually(() -> assertThat(Oracle.differences(graph, fixture)).isEmpty());
    }
}
