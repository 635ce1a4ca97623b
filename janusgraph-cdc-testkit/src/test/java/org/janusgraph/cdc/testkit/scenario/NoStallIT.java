package org.janusgraph.cdc.testkit.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.tracker.RequestTracker;
import com.google.common.util.concurrent.Futures;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.DebeziumCassandraJsonDecoder;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One index, document or record is bad, and everything else goes on. */
class NoStallIT extends Scenario {
    @ParameterizedTest
    @ValueSource(strings = {"\"index.blocks.write\":%s", "\"index.blocks.read_only\":%s"})
    @Tag("core")
    void blockedIndexCatchesUpAndStopsNoOther(String block) {
        openWithSchema(Mode.CDC_ONLY);
        CdcIndexUpdateWorker worker = embedWorker();
        assertIndexEqualsGraph();
        String settings = fixture.esIndex("links") + "/_settings";
        stack.search().request("PUT", settings, "{" + block.formatted(true) + "}");
        closeLater(() -> stack.search().request("PUT", settings, "{" + block.formatted(false) + "}"));

        for (int n = 0; n < 3; n++) {
            Object id = addVertex("name", "n" + n);
            change(id, vertex -> vertex.addEdge("met", vertex, "weight", 1.0));
            Object next = addVertex("name", "after " + n);
            eventually(
                    () -> assertThat(document("people", next).isMissingNode()).isFalse());
        }
        eventually(() ->
                assertThat(worker.problem().orElse("")).contains("links takes no writes", "cluster_block_exception"));

        stack.search().request("PUT", settings, "{" + block.formatted(false) + "}");
        assertIndexEqualsGraph();
        assertThat(deadLetters()).isEmpty();
        assertThat(worker.repairsNeeded()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void documentThatTheServerAlwaysFailsOnBecomesADeadLetter(boolean failsTheWholeRequest) {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        if (failsTheWholeRequest) {
            proxy.respond(request -> request.body().contains("poison"), 500);
        } else {
            proxy.failBulkItems(item -> item.text().contains("poison"), 500);
        }
        Object poison = addVertex("name", "poison");
        Object fine = addVertex("name", "fine");
        fixture.awaitCaptured();
        embedWorkerBehind(proxy, Map.of());

        fixture.awaitConsumed(PATIENCE);
        assertThat(document("people", fine).isMissingNode()).isFalse();
        assertThat(deadLetters()).singleElement().satisfies(letter -> {
            assertThat(letter.subject()).isEqualTo(poison.toString());
            assertThat(letter.reason()).contains("status 500");
        });
    }

    @Test
    void recordOfAnotherKeyspaceIsADeadLetterEvenAsTheFirstAfterAStart() {
        openWithSchema(Mode.CDC_ONLY);
        CdcIndexUpdateWorker first = embedWorker();
        assertIndexEqualsGraph();
        first.close();
        RawTopic raw = new RawTopic(fixture);
        ConsumerRecord<byte[], byte[]> real = raw.read().get(0);
        raw.send(
                real.key(),
                new String(real.value(), UTF_8)
                        .replace(fixture.keyspace(), "other")
                        .getBytes(UTF_8));

        CdcIndexUpdateWorker second = embedWorker();
        eventually(() -> assertThat(deadLetters())
                .singleElement()
                .satisfies(letter -> assertThat(letter.reason()).contains("carries the keyspace other")));
        addVertex("name", "Ada");
        assertIndexEqualsGraph();
        assertThat(second.isRunning()).isTrue();
    }

    @Test
    void recordOverTheLimitIsADeadLetterThatNamesItsVertex() {
        openWithSchema(Mode.CDC_ONLY);
        Object ada = addVertex("name", "Ada");
        byte[] row = ((StandardJanusGraph) graph).getIDManager().getKey(ada).as(StaticBuffer.ARRAY_FACTORY);
        ConsumerRecord<byte[], byte[]> real = new RawTopic(fixture)
                .read().stream()
                        .filter(record -> Arrays.equals(
                                row,
                                new DebeziumCassandraJsonDecoder()
                                        .decode(record.key(), record.value())
                                        .row()))
                        .findFirst()
                        .orElseThrow();
        // Compressed, so that the broker takes them. Together they are more than the heap.
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                stack.bootstrapServers(),
                "compression.type",
                "lz4",
                "max.request.size",
                50_000_000,
                "buffer.memory",
                100_000_000);
        try (Producer<byte[], byte[]> producer =
                new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            byte[] value = new byte[40_000_000];
            IntStream.range(0, 14)
                    .forEach(n -> Futures.getUnchecked(
                            producer.send(new ProducerRecord<>(fixture.topic(), n % 12, real.key(), value))));
        }

        startDaemon(Map.of(), Map.of());
        assertIndexEqualsGraph();
        assertThat(deadLetters())
                .hasSize(14)
                .allSatisfy(
                        letter -> assertThat(letter.reason()).contains("vertex " + ada, "over the limit of 30000000"));
    }

    @Test
    void newPartitionsAreReadWithinSeconds() throws Exception {
        fixture.createTopic(2);
        openWithSchema(Mode.CDC_ONLY);
        embedWorker();
        assertIndexEqualsGraph();

        stack.admin()
                .createPartitions(Map.of(fixture.topic(), NewPartitions.increaseTo(3)))
                .all()
                .get();
        ConsumerRecord<byte[], byte[]> any =
                new RawTopic(fixture).read(fixture.topic()).get(0);
        try (Producer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", stack.bootstrapServers()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>(fixture.topic(), 2, any.key(), any.value()))
                    .get();
        }

        eventually(() -> assertThat(fixture.committedOffsets()).containsKey(new TopicPartition(fixture.topic(), 2)));
    }

    @Test
    void workerAsksNoOtherDataCentreIfCommitsDoNot() {
        String tracked = fixture.settings(Mode.CDC_ONLY).get("storage.cql.internal.string-configuration")
                + "\ndatastax-java-driver.advanced.request-tracker.classes = [\"" + Levels.class.getName() + "\"]";
        openWithSchema(
                Mode.CDC_ONLY,
                Map.of(
                        "storage.cql.read-consistency-level", "LOCAL_QUORUM",
                        "storage.cql.write-consistency-level", "LOCAL_QUORUM",
                        "storage.cql.internal.string-configuration", tracked));
        addVertex("name", "Ada");
        Levels.USED.clear();

        embedWorker();
        fixture.awaitConsumed(PATIENCE);

        assertThat(Levels.USED)
                .anyMatch(query -> query.contains("system_properties"))
                .allMatch(query -> query.startsWith("LOCAL_"));
    }

    /** Notes the consistency of each query, apart from those by which an open graph follows its log and claims ids. */
    public static final class Levels implements RequestTracker {
        static final Set<String> USED = ConcurrentHashMap.newKeySet();

        public Levels(DriverContext context) {}

        @Override
        public void onSuccess(
                com.datastax.oss.driver.api.core.session.Request request,
                long nanos,
                DriverExecutionProfile profile,
                com.datastax.oss.driver.api.core.metadata.Node node,
                String prefix) {
            if (request instanceof BoundStatement query
                    && query.getConsistencyLevel() != null
                    && !StringUtils.containsAny(
                            query.getPreparedStatement().getQuery(), "systemlog", "janusgraph_ids")) {
                USED.add(query.getConsistencyLevel() + " "
                        + query.getPreparedStatement().getQuery());
            }
        }

        @Override
        public void close() {}
    }
}
