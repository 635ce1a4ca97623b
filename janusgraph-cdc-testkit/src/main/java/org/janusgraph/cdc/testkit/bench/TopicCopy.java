package org.janusgraph.cdc.testkit.bench;

import com.google.common.util.concurrent.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.janusgraph.cdc.testkit.stack.Unchecked;

/** Rewrites captured events as three replicas would send them, or a connector with {@code schemas.enable=true}. */
final class TopicCopy {
    private static final String KEY_SCHEMA = struct("Key", field("bytes", "key"), field("bytes", "column1"));

    private static final String VALUE_SCHEMA = struct(
            "Envelope",
            field("int64", "ts_ms"),
            field("string", "op"),
            struct(
                    "source",
                    Stream.of(
                                    "version",
                                    "connector",
                                    "name",
                                    "ts_ms",
                                    "snapshot",
                                    "db",
                                    "sequence",
                                    "ts_us",
                                    "ts_ns",
                                    "cluster",
                                    "file",
                                    "pos",
                                    "keyspace",
                                    "table")
                            .map(name -> field("string", name))
                            .toArray(String[]::new)),
            struct(
                    "after",
                    Stream.of("key", "column1", "value", "_range_start", "_range_end")
                            .map(name -> struct(
                                    name,
                                    field("bytes", "value"),
                                    field("int64", "deletion_ts"),
                                    field("boolean", "set")))
                            .toArray(String[]::new)));

    private TopicCopy() {}

    /** Returns the new topic, which holds the events from {@code from} on. */
    static String of(GraphFixture fixture, Map<TopicPartition, Long> from, int copies, boolean wrap) {
        String topic = "copy." + fixture.keyspace() + ".edgestore";
        Stack stack = fixture.stack();
        Unchecked.run(() -> stack.admin()
                .createTopics(List.of(new NewTopic(topic, from.size(), (short) 1)))
                .all()
                .get());
        Map<String, Object> reading = Map.of("bootstrap.servers", stack.bootstrapServers(), "max.poll.records", 2_000);
        Map<String, Object> writing = Map.of(
                "bootstrap.servers",
                stack.bootstrapServers(),
                "compression.type",
                "lz4",
                "batch.size",
                262_144,
                "linger.ms",
                10);
        Map<TopicPartition, Long> ends = fixture.endOffsets();
        try (KafkaConsumer<String, String> in =
                        new KafkaConsumer<>(reading, new StringDeserializer(), new StringDeserializer());
                KafkaProducer<String, String> out =
                        new KafkaProducer<>(writing, new StringSerializer(), new StringSerializer())) {
            in.assign(from.keySet());
            from.forEach(in::seek);
            while (ends.entrySet().stream().anyMatch(end -> in.position(end.getKey()) < end.getValue())) {
                ConsumerRecords<String, String> records = in.poll(Duration.ofSeconds(1));
                List<Future<RecordMetadata>> sent = new ArrayList<>();
                for (int copy = 0; copy < copies; copy++) {
                    for (ConsumerRecord<String, String> record : records) {
                        sent.add(out.send(
                                wrap
                                        ? new ProducerRecord<>(
                                                topic,
                                                wrapped(KEY_SCHEMA, record.key()),
                                                wrapped(VALUE_SCHEMA, record.value()))
                                        : new ProducerRecord<>(topic, record.key(), record.value())));
                    }
                }
                out.flush();
                sent.forEach(Futures::getUnchecked);
            }
        }
        return topic;
    }

    private static String wrapped(String schema, String payload) {
        return "{\"schema\":" + schema + ",\"payload\":" + payload + "}";
    }

    private static String field(String type, String name) {
        return "{\"type\":\"%s\",\"optional\":true,\"field\":\"%s\"}".formatted(type, name);
    }

    private static String struct(String name, String... fields) {
        return "{\"type\":\"struct\",\"fields\":[%s],\"optional\":true,\"name\":\"io.debezium.connector.cassandra.%s\",\"field\":\"%s\"}"
                .formatted(String.join(",", fields), name, name);
    }
}
