package org.janusgraph.cdc.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.RateLimiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.janusgraph.cdc.config.KafkaSettings;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.consume.TopicWriter;
import org.janusgraph.cdc.failure.OutageException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A compacted topic, so that a letter stays until it is resolved. Each letter has a key of its own: resolving one can
 * then never erase a newer one about the same document.
 */
public final class DeadLetterTopic implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetterTopic.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final KafkaSettings kafka;
    private final String topic;
    private final String server;
    private final RateLimiter warnings = RateLimiter.create(0.1);
    private final TopicWriter writer;

    /** The latest letter about one problem, and the keys of all letters about it. */
    public static final class Problem {
        private final List<String> keys = new ArrayList<>();
        private DeadLetter latest;

        private Problem(DeadLetter first) {
            latest = first;
        }

        public DeadLetter letter() {
            return latest;
        }
    }

    public DeadLetterTopic(WorkerSettings settings) {
        this.kafka = settings.kafka();
        this.topic = settings.deadLetterTopic();
        this.server = "Kafka topic " + topic;
        this.writer = new TopicWriter(
                kafka,
                new NewTopic(topic, Optional.of(1), Optional.empty())
                        .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT)));
    }

    /** Returns once Kafka has them all. */
    public void publish(List<DeadLetter> letters) {
        if (letters.isEmpty()) {
            return;
        }
        writer.send(
                letters,
                letter -> UUID.randomUUID().toString(),
                letter -> letter.toJson().getBytes(UTF_8));
        if (warnings.tryAcquire()) {
            // The reason can quote a property value, so it stays out of the log.
            LOG.warn(
                    "{} dead letter(s) sent to {}, the first for {}. See why with: janusgraph-cdc dead-letters",
                    letters.size(),
                    topic,
                    letters.get(0).subject());
        }
    }

    public void resolve(Collection<Problem> problems) {
        if (!problems.isEmpty()) {
            writer.send(
                    problems.stream().flatMap(problem -> problem.keys.stream()).collect(Collectors.toList()),
                    key -> key,
                    key -> null);
        }
    }

    /** The unresolved problems, oldest first. */
    public List<Problem> read() {
        Map<String, DeadLetter> letters = new LinkedHashMap<>();
        try (Consumer<byte[], byte[]> reader = kafka.openReader()) {
            List<TopicPartition> partitions = Lists.transform(
                    reader.partitionsFor(topic, TIMEOUT), info -> new TopicPartition(topic, info.partition()));
            reader.assign(partitions);
            Map<TopicPartition, Long> ends = reader.endOffsets(partitions, TIMEOUT);
            while (ends.entrySet().stream().anyMatch(end -> reader.position(end.getKey(), TIMEOUT) < end.getValue())) {
                ConsumerRecords<byte[], byte[]> records = reader.poll(TIMEOUT);
                if (records.isEmpty()) {
                    throw new OutageException(server, "no answer within " + TIMEOUT.toSeconds() + " s");
                }
                for (ConsumerRecord<byte[], byte[]> record : records) {
                    String key = record.key() == null ? "" : new String(record.key(), UTF_8);
                    letters.compute(
                            key, (same, old) -> record.value() == null ? null : DeadLetter.parse(record.value()));
                }
            }
        } catch (KafkaException e) {
            throw new OutageException(server, e);
        }
        Map<String, Problem> problems = new LinkedHashMap<>();
        letters.forEach((key, letter) -> {
            Problem problem = problems.computeIfAbsent(letter.identity(), identity -> new Problem(letter));
            problem.latest = letter;
            problem.keys.add(key);
        });
        return List.copyOf(problems.values());
    }

    @Override
    public void close() {
        writer.close();
    }
}
