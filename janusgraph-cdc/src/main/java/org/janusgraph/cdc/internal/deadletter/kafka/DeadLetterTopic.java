package org.janusgraph.cdc.internal.deadletter.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.deadletter.DeadLetterStore;
import org.janusgraph.cdc.internal.source.kafka.KafkaClients;
import org.janusgraph.cdc.internal.source.kafka.TopicWriter;
import org.jspecify.annotations.Nullable;

/** A compacted topic, so that a letter stays until it is resolved, and only the latest about each problem. */
public final class DeadLetterTopic implements DeadLetterStore {
    /** About 30 MB. */
    private static final int MAX_FOLLOWED = 20_000;

    private final KafkaClients kafka;
    private final String topic;
    private final TopicWriter writer;
    private @Nullable DeadLetterFollower follower;
    private boolean closed;

    public DeadLetterTopic(WorkerSettings settings) {
        this.kafka = new KafkaClients(settings);
        this.topic = settings.deadLetterTopic();
        this.writer = new TopicWriter(
                kafka,
                new NewTopic(topic, Optional.of(1), Optional.empty())
                        .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT)));
    }

    @Override
    public String name() {
        return topic;
    }

    @Override
    public void put(List<DeadLetter> letters) {
        writer.send(letters, DeadLetter::identity, letter -> letter.toJson().getBytes(UTF_8));
    }

    @Override
    public void remove(List<String> keys) {
        writer.send(keys, key -> key, key -> null);
    }

    @Override
    public Map<String, DeadLetter> readAll() {
        try (DeadLetterFollower reader = new DeadLetterFollower(kafka, topic, letter -> true, Integer.MAX_VALUE)) {
            return reader.read();
        }
    }

    @Override
    public Map<String, DeadLetter> readRefusals() {
        return follower().read();
    }

    private synchronized DeadLetterFollower follower() {
        if (closed) {
            throw new CancellationException("The worker is stopping");
        }
        if (follower == null) {
            follower = new DeadLetterFollower(
                    kafka, topic, letter -> letter.index() != null && letter.documentId() != null, MAX_FOLLOWED);
        }
        return follower;
    }

    @Override
    public synchronized void close() {
        writer.close();
        if (follower != null && !closed) {
            follower.close();
        }
        closed = true;
    }
}
