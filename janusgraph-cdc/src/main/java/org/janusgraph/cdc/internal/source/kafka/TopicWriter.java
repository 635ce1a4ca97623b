package org.janusgraph.cdc.internal.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.janusgraph.cdc.common.Topics;
import org.janusgraph.cdc.common.kafka.OwnTopic;
import org.janusgraph.cdc.failure.OutageException;
import org.jspecify.annotations.Nullable;

/** Writes to one topic of our own, which it creates whenever it is missing. */
public final class TopicWriter implements AutoCloseable {
    private final KafkaClients kafka;
    private final OwnTopic topic;
    private volatile @Nullable Admin admin;
    private volatile @Nullable Producer<byte[], byte[]> producer;

    public TopicWriter(KafkaClients kafka, NewTopic topic) {
        this.kafka = kafka;
        this.topic = new OwnTopic(topic);
    }

    /** Returns once Kafka has them all. A null value is a tombstone. */
    public <T> void send(List<T> items, Function<T, String> key, Function<T, byte @Nullable []> value) {
        try {
            topic.ensure(admin());
            Producer<byte[], byte[]> open = producer();
            List<Future<RecordMetadata>> sent = new ArrayList<>();
            for (T item : items) {
                Future<RecordMetadata> one = open.send(
                        new ProducerRecord<>(topic.name(), key.apply(item).getBytes(UTF_8), value.apply(item)));
                // With Kafka down, each further send would block for a minute before it failed too.
                if (one.isDone()) {
                    Uninterruptibles.getUninterruptibly(one);
                }
                sent.add(one);
            }
            for (Future<RecordMetadata> one : sent) {
                Uninterruptibles.getUninterruptibly(one);
            }
        } catch (ExecutionException | KafkaException e) {
            throw new OutageException("Kafka topic " + topic.name(), e);
        }
    }

    /** The size of the largest key and value that the topic takes, as far as the broker tells. */
    public int maxRecordBytes() {
        try {
            topic.ensure(admin());
            return topic.maxRecordBytes(admin()) - Topics.RECORD_OVERHEAD_BYTES;
        } catch (ExecutionException e) {
            throw new OutageException("Kafka topic " + topic.name(), e);
        }
    }

    private synchronized Admin admin() {
        if (admin == null) {
            admin = kafka.openAdmin();
        }
        return admin;
    }

    private synchronized Producer<byte[], byte[]> producer() {
        if (producer == null) {
            producer = kafka.openProducer();
        }
        return producer;
    }

    @Override
    public void close() {
        Producer<byte[], byte[]> open = producer;
        if (open != null) {
            open.close(Duration.ZERO);
        }
        Admin openAdmin = admin;
        if (openAdmin != null) {
            openAdmin.close(Duration.ZERO);
        }
    }
}
