package org.janusgraph.cdc.testkit.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.janusgraph.cdc.DebeziumCassandraJsonDecoder;
import org.janusgraph.cdc.patch.core.Signal;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Offsets;

/** A graph's topic, as bytes. */
final class RawTopic {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final GraphFixture fixture;
    private final Map<String, Object> settings;

    RawTopic(GraphFixture fixture) {
        this.fixture = fixture;
        this.settings = Map.of("bootstrap.servers", fixture.stack().bootstrapServers(), "fetch.max.wait.ms", 20);
    }

    List<ConsumerRecord<byte[], byte[]>> read() {
        fixture.awaitCaptured();
        return read(fixture.topic());
    }

    /** What it holds now, which is nothing if it does not exist. */
    List<ConsumerRecord<byte[], byte[]>> read(String topic) {
        Admin admin = fixture.stack().admin();
        Map<TopicPartition, Long> ends = new Offsets(admin, topic).ends();
        if (ends.isEmpty()) {
            return List.of();
        }
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(ends.keySet());
            consumer.seekToBeginning(ends.keySet());
            while (ends.keySet().stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
        }
        return records;
    }

    /** The reasons of the loss signals that it holds now. */
    List<String> losses() {
        return read(fixture.topic()).stream()
                .map(record -> new DebeziumCassandraJsonDecoder()
                        .decode(record.key(), record.value())
                        .column())
                .filter(Signal.LOSS::isIn)
                .map(Signal::text)
                .toList();
    }

    void send(byte[] key, byte[] value) {
        sendTo(fixture.topic(), key, value);
    }

    void sendTo(String topic, byte[] key, byte[] value) {
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            Futures.getUnchecked(producer.send(new ProducerRecord<>(topic, key, value)));
        }
    }

    static JsonNode value(ConsumerRecord<byte[], byte[]> record) {
        try {
            return JSON.readTree(record.value());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean isDeletion(ConsumerRecord<byte[], byte[]> record) {
        return value(record).path("op").asText().equals("d");
    }
}
