package org.janusgraph.cdc.internal.source.kafka;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.graph.ProgressNotes;
import org.jspecify.annotations.Nullable;

/** Notices that a topic was deleted and made anew, which also deletes the group's offsets, and so leaves no other trace. */
public final class TopicIds implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 2_000;

    private final KafkaClients kafka;
    private @Nullable Admin admin;
    private final List<String> topics;
    private final String groupId;
    private final ProgressNotes notes;

    public TopicIds(WorkerSettings settings, ProgressNotes notes) {
        this.kafka = new KafkaClients(settings);
        this.topics = settings.topics();
        this.groupId = settings.groupId();
        this.notes = notes;
    }

    /** @param onLoss must store the need for a repair before it returns */
    void check(Consumer<String> onLoss) {
        Map<String, String> known = notes.read();
        admin().describeTopics(topics, new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                .topicNameValues()
                .forEach((topic, description) -> idOf(description).ifPresent(id -> {
                    String name = "topic " + topic + " " + groupId;
                    if (!known.getOrDefault(name, id).equals(id)) {
                        onLoss.accept("the topic " + topic + " was deleted and made anew");
                    }
                    if (!id.equals(known.get(name))) {
                        notes.write(name, id);
                    }
                }));
    }

    private synchronized Admin admin() {
        if (admin == null) {
            admin = kafka.openAdmin();
        }
        return admin;
    }

    private static Optional<String> idOf(Future<TopicDescription> description) {
        try {
            return Optional.of(
                    Uninterruptibles.getUninterruptibly(description).topicId().toString());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            }
            throw new OutageException("Kafka", e);
        }
    }

    @Override
    public synchronized void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
