package org.janusgraph.cdc.testkit.stack;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Reads one topic's offsets. */
public final class Offsets {
    private final Admin admin;
    private final String topic;

    public Offsets(Admin admin, String topic) {
        this.admin = admin;
        this.topic = topic;
    }

    /** Empty if there is no such topic. */
    public Map<TopicPartition, Long> ends() {
        if (!Unchecked.get(() -> admin.listTopics().names().get()).contains(topic)) {
            return Map.of();
        }
        Map<TopicPartition, OffsetSpec> latest = describe().partitions().stream()
                .collect(toMap(info -> new TopicPartition(topic, info.partition()), info -> OffsetSpec.latest()));
        return Unchecked.get(() -> admin.listOffsets(latest).all().get()).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
    }

    public Map<TopicPartition, Long> committed(String group) {
        return Unchecked.get(() -> admin.listConsumerGroupOffsets(group)
                        .partitionsToOffsetAndMetadata()
                        .get())
                .entrySet()
                .stream()
                .filter(entry -> entry.getKey().topic().equals(topic) && entry.getValue() != null)
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
    }

    private TopicDescription describe() {
        return Unchecked.get(() -> Objects.requireNonNull(
                admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic)));
    }
}
