package org.janusgraph.cdc.internal.deadletter.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.source.kafka.KafkaClients;
import org.janusgraph.cdc.internal.source.kafka.RecordReader;

/** Follows the dead-letter topic, and knows the letters that are unresolved. */
final class DeadLetterFollower implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** Reading on from where it stopped would not notice a topic that was deleted and has filled again. */
    private static final Duration START_AGAIN_AFTER = Duration.ofMinutes(5);

    private final Consumer<byte[], byte[]> consumer;
    private final String topic;
    private final Predicate<DeadLetter> wanted;
    private final int limit;
    private final Map<String, DeadLetter> byKey = new LinkedHashMap<>();
    private final Stopwatch sinceStart = Stopwatch.createStarted();
    private boolean overflowed;
    private boolean closed;

    /** @param limit how many letters to hold at most; later ones come in as those are resolved */
    DeadLetterFollower(KafkaClients kafka, String topic, Predicate<DeadLetter> wanted, int limit) {
        this.consumer = kafka.openReader();
        this.topic = topic;
        this.wanted = wanted;
        this.limit = limit;
    }

    /** The unresolved letters by key, oldest first, as of now. */
    synchronized Map<String, DeadLetter> read() {
        if (closed) {
            throw new CancellationException("The worker is stopping");
        }
        try {
            List<TopicPartition> partitions = Lists.transform(
                    consumer.partitionsFor(topic, TIMEOUT), info -> new TopicPartition(topic, info.partition()));
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, TIMEOUT);
            if (mustStartAgain(ends)) {
                byKey.clear();
                overflowed = false;
                sinceStart.reset().start();
                consumer.assign(partitions);
                consumer.seekToBeginning(partitions);
            }
            while (ends.entrySet().stream()
                    .anyMatch(end -> consumer.position(end.getKey(), TIMEOUT) < end.getValue())) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(TIMEOUT);
                if (records.isEmpty()) {
                    throw new OutageException("Kafka topic " + topic, "no answer within " + TIMEOUT.toSeconds() + " s");
                }
                records.forEach(this::take);
            }
        } catch (KafkaException e) {
            throw new OutageException("Kafka topic " + topic, e);
        }
        return new LinkedHashMap<>(byKey);
    }

    private boolean mustStartAgain(Map<TopicPartition, Long> ends) {
        return !consumer.assignment().equals(ends.keySet())
                || sinceStart.elapsed().compareTo(START_AGAIN_AFTER) > 0
                || (overflowed && byKey.size() < limit / 2)
                || ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey(), TIMEOUT) > end.getValue());
    }

    private void take(ConsumerRecord<byte[], byte[]> record) {
        String key = record.key() == null ? "" : new String(record.key(), UTF_8);
        byKey.remove(key);
        if (record.value() != null) {
            DeadLetter letter = letterOf(record);
            if (byKey.size() == limit) {
                overflowed = true;
            } else if (wanted.test(letter)) {
                byKey.put(key, letter);
            }
        }
    }

    /** One stray record must not hide the letters around it. */
    private static DeadLetter letterOf(ConsumerRecord<byte[], byte[]> record) {
        try {
            return DeadLetter.parse(record.value());
        } catch (UnreadableException e) {
            return DeadLetter.of(RecordReader.raw(record), e, Instant.now());
        }
    }

    /** Any thread may call it. */
    @Override
    public void close() {
        consumer.wakeup();
        synchronized (this) {
            closed = true;
            consumer.close();
        }
    }
}
