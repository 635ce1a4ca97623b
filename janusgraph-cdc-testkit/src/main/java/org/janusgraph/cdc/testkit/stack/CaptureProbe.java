package org.janusgraph.cdc.testkit.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.querybuilder.QueryBuilder;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Utils;

/**
 * Sends a harmless change through the pipeline to each partition of a graph's topic. Capture keeps the commit log's
 * order within a partition, so once all have arrived, so has everything before them.
 */
final class CaptureProbe {
    /** A property's copy in a vertex-centric index. No mixed index depends on one, so a worker has nothing to do. */
    private static final byte[] COLUMN = {(byte) 0x82};

    /** Keys of ordinary vertices, with ids far above any that JanusGraph allocates. The last 3 bits are the kind. */
    private static final AtomicLong NEXT_ROW = new AtomicLong(0x07FF_0000_0000_0000L);

    private static final int ROW_STEP = 1 << 3;
    private static final Duration RESEND_AFTER = Duration.ofSeconds(10);

    private final Stack stack;
    private final GraphFixture fixture;

    CaptureProbe(Stack stack, GraphFixture fixture) {
        this.stack = stack;
        this.fixture = fixture;
    }

    void await(Duration timeout) {
        Map<TopicPartition, Long> ends = awaitTopic(timeout);
        Map<String, byte[]> pending = oneRowPerPartition(ends.size());
        // Each node sends a copy, from a segment of its own.
        SetMultimap<String, String> copies = HashMultimap.create();
        try (KafkaConsumer<String, byte[]> consumer = newConsumer()) {
            consumer.assign(ends.keySet());
            ends.forEach(consumer::seek);
            long deadline = System.nanoTime() + timeout.toNanos();
            long nextSend = System.nanoTime();
            while (!pending.isEmpty()) {
                if (System.nanoTime() - deadline >= 0
                        || !stack.capture().process().isAlive()) {
                    throw stack.capture().process().failure("No probe reached " + fixture.topic() + " in " + timeout);
                }
                // The stock connector can lose events, probes included.
                if (System.nanoTime() - nextSend >= 0) {
                    pending.values().forEach(this::send);
                    nextSend = System.nanoTime() + RESEND_AFTER.toNanos();
                }
                for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    if (pending.containsKey(record.key())) {
                        copies.put(
                                record.key(),
                                StringUtils.substringBetween(new String(record.value(), UTF_8), "CommitLog-", ".log"));
                        if (copies.get(record.key()).size() >= stack.layout().nodes()) {
                            pending.remove(record.key());
                        }
                    }
                }
            }
        }
    }

    /** Capture makes the topic when it has something to send. */
    private Map<TopicPartition, Long> awaitTopic(Duration timeout) {
        if (fixture.endOffsets().isEmpty()) {
            send(nextRow());
            if (!Poll.until(timeout, () -> !fixture.endOffsets().isEmpty())) {
                throw stack.capture().process().failure("Capture did not make " + fixture.topic() + " in " + timeout);
            }
        }
        return fixture.endOffsets();
    }

    private static byte[] nextRow() {
        return Longs.toByteArray(NEXT_ROW.addAndGet(ROW_STEP));
    }

    /** Rows by the Kafka key that their probe will have. */
    private Map<String, byte[]> oneRowPerPartition(int partitions) {
        Map<Integer, byte[]> rows = new HashMap<>();
        while (rows.size() < partitions) {
            byte[] row = nextRow();
            byte[] hashed = stack.connector() == Connector.STOCK ? kafkaKey(row).getBytes(UTF_8) : row;
            rows.put(Utils.toPositive(Utils.murmur2(hashed)) % partitions, row);
        }
        Map<String, byte[]> byKey = new HashMap<>();
        rows.values().forEach(row -> byKey.put(kafkaKey(row), row));
        return byKey;
    }

    private static String kafkaKey(byte[] row) {
        Base64.Encoder base64 = Base64.getEncoder();
        return "{\"key\":\"%s\",\"column1\":\"%s\"}"
                .formatted(base64.encodeToString(row), base64.encodeToString(COLUMN));
    }

    /** With JanusGraph's own prepared statement. Any other could make Cassandra keep a segment that a commit would not. */
    private void send(byte[] row) {
        PreparedStatement delete = stack.cql()
                .prepare(QueryBuilder.deleteFrom(fixture.keyspace(), "edgestore")
                        .usingTimestamp(QueryBuilder.bindMarker("timestamp"))
                        .whereColumn("key")
                        .isEqualTo(QueryBuilder.bindMarker("key"))
                        .whereColumn("column1")
                        .isEqualTo(QueryBuilder.bindMarker("column1"))
                        .build());
        long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        stack.cql().execute(delete.bind(now, ByteBuffer.wrap(row), ByteBuffer.wrap(COLUMN)));
    }

    private KafkaConsumer<String, byte[]> newConsumer() {
        Map<String, Object> settings = Map.of(
                ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
                stack.bootstrapServers(),
                // Closing waits for the fetch in flight.
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                20,
                ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG,
                false);
        return new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
    }
}
