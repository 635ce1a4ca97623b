package org.janusgraph.cdc.inspect.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.inspect.Status;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.source.kafka.KafkaClients;

/** The topics and the workers' group, seen without joining it. Each method gives up after a few seconds. */
public final class KafkaView implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(8);

    private final WorkerSettings settings;
    private final Admin admin;

    public KafkaView(WorkerSettings settings) {
        this.settings = settings;
        this.admin = new KafkaClients(settings).openAdmin();
    }

    /** Empty if there is no such topic. */
    List<TopicPartition> partitions(String topic) {
        if (!get(admin.listTopics().names()).contains(topic)) {
            return List.of();
        }
        int count = requireNonNull(get(admin.describeTopics(List.of(topic)).allTopicNames())
                        .get(topic))
                .partitions()
                .size();
        return IntStream.range(0, count)
                .mapToObj(number -> new TopicPartition(topic, number))
                .toList();
    }

    Config configuration(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return requireNonNull(
                get(admin.describeConfigs(List.of(resource)).all()).get(resource));
    }

    Map<TopicPartition, Long> offsets(OffsetSpec which) {
        List<TopicPartition> all = settings.topics().stream()
                .flatMap(topic -> partitions(topic).stream())
                .toList();
        return Map.copyOf(Maps.transformValues(
                get(admin.listOffsets(Maps.toMap(all, partition -> which)).all()), info -> info.offset()));
    }

    Map<TopicPartition, OffsetAndMetadata> committed() {
        return get(admin.listConsumerGroupOffsets(settings.groupId()).partitionsToOffsetAndMetadata());
    }

    /** Other graphs' workers may share the group. */
    public List<Status.Worker> workers() {
        try {
            return get(admin.describeConsumerGroups(List.of(settings.groupId())).all()).values().stream()
                    .flatMap(group -> group.members().stream())
                    .filter(member -> member.assignment().topicPartitions().isEmpty()
                            || member.assignment().topicPartitions().stream()
                                    .anyMatch(partition -> settings.topics().contains(partition.topic())))
                    .map(member -> new Status.Worker(
                            StringUtils.stripStart(member.host(), "/"),
                            member.clientId(),
                            member.assignment().topicPartitions().stream()
                                    .map(TopicPartition::partition)
                                    .sorted()
                                    .toList()))
                    .toList();
        } catch (OutageException e) {
            if (Throwables.getRootCause(e) instanceof GroupIdNotFoundException) {
                return List.of();
            }
            throw e;
        }
    }

    /** Reads each partition from its offset until it has shown a wanted record. Stops once {@code enough} have. */
    int find(
            Map<TopicPartition, Long> from,
            int enough,
            Duration timeout,
            Predicate<ConsumerRecord<byte[], byte[]>> wanted) {
        try (Consumer<byte[], byte[]> reader = new KafkaClients(settings).openReader()) {
            reader.assign(from.keySet());
            from.forEach(reader::seek);
            Stopwatch clock = Stopwatch.createStarted();
            while (reader.paused().size() < enough && clock.elapsed().compareTo(timeout) < 0) {
                ConsumerRecords<byte[], byte[]> records = reader.poll(Duration.ofMillis(100));
                reader.pause(Sets.filter(
                        records.partitions(),
                        partition -> records.records(partition).stream().anyMatch(wanted)));
            }
            return reader.paused().size();
        } catch (KafkaException e) {
            throw new OutageException("Kafka", e);
        }
    }

    private static <T> T get(Future<T> answer) {
        try {
            return Uninterruptibles.getUninterruptibly(answer, TIMEOUT);
        } catch (ExecutionException e) {
            throw new OutageException("Kafka", e);
        } catch (TimeoutException e) {
            throw new OutageException("Kafka", "no answer within " + TIMEOUT.toSeconds() + " s");
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
