package org.janusgraph.cdc.internal.source.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Throttle;
import org.janusgraph.cdc.internal.source.Delivery;
import org.janusgraph.cdc.internal.source.Partition;
import org.janusgraph.cdc.internal.source.PartitionProgress;
import org.janusgraph.cdc.internal.source.Position;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tracks and commits how far the work on each owned partition has come. Only the consumer's thread changes it. */
final class KafkaOffsets implements ConsumerRebalanceListener {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaOffsets.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** A stored format: the metadata of a committed offset. */
    private static final String STAMP_PREFIX = "stamp=";

    private final Environment environment;
    private final Consumer<?, ?> consumer;
    private final Set<String> resumedTopics = new HashSet<>();
    private final Map<TopicPartition, PartitionProgress> partitions = new ConcurrentHashMap<>();
    private final Throttle commits;
    private final Throttle warnings;
    private boolean committing;

    KafkaOffsets(Environment environment, Consumer<?, ?> consumer) {
        this.environment = environment;
        this.commits = new Throttle(environment, Duration.ofMillis(50));
        this.warnings = new Throttle(environment, Duration.ofMinutes(1));
        this.consumer = consumer;
    }

    PartitionProgress progress(TopicPartition partition) {
        return requireNonNull(partitions.get(partition));
    }

    Map<Partition, PartitionProgress> all() {
        return Maps.uniqueIndex(List.copyOf(partitions.values()), PartitionProgress::partition);
    }

    /** Starts to track the partitions that are new to this consumer, from what the group has committed for them. */
    void adoptAssigned() {
        Set<TopicPartition> added = Set.copyOf(Sets.difference(consumer.assignment(), partitions.keySet()));
        if (!added.isEmpty()) {
            Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(added, TIMEOUT);
            added.forEach(partition -> partitions.put(partition, resume(partition, committed.get(partition))));
        }
    }

    private PartitionProgress resume(TopicPartition partition, @Nullable OffsetAndMetadata committed) {
        Partition named = new Partition(partition.topic(), partition.partition());
        if (committed == null) {
            return new PartitionProgress(environment, named, new Position(0, Position.NO_EPOCH), 0);
        }
        resumedTopics.add(partition.topic());
        return new PartitionProgress(
                environment,
                named,
                new Position(committed.offset(), committed.leaderEpoch().orElse(Position.NO_EPOCH)),
                stampIn(committed));
    }

    private static long stampIn(OffsetAndMetadata committed) {
        return NumberUtils.toLong(StringUtils.substringAfter(committed.metadata(), STAMP_PREFIX));
    }

    private static OffsetAndMetadata toCommit(PartitionProgress progress) {
        Position done = progress.done();
        return new OffsetAndMetadata(
                done.offset,
                Optional.of(done.epoch).filter(epoch -> epoch != Position.NO_EPOCH),
                progress.stamp() == 0 ? "" : STAMP_PREFIX + progress.stamp());
    }

    /** Whether the group had worked on it before. */
    boolean isResumed(String topic) {
        return resumedTopics.contains(topic);
    }

    boolean hasUnread() {
        return partitions.values().stream().anyMatch(PartitionProgress::hasUnread);
    }

    void fetchEnds() {
        consumer.endOffsets(consumer.assignment(), TIMEOUT)
                .forEach((partition, end) ->
                        Optional.ofNullable(partitions.get(partition)).ifPresent(progress -> progress.endsAt(end)));
    }

    void commitSoon() {
        Map<TopicPartition, OffsetAndMetadata> due = due(partitions.keySet());
        if (committing || due.isEmpty() || !commits.tryAcquire()) {
            return;
        }
        committing = true;
        Map<TopicPartition, PartitionProgress> owners = Map.copyOf(partitions);
        consumer.commitAsync(due, (ignored, failure) -> {
            committing = false;
            if (failure == null) {
                due.forEach((partition, offset) ->
                        requireNonNull(owners.get(partition)).committed(offset.offset(), stampIn(offset)));
            } else if (failure instanceof AuthorizationException && warnings.tryAcquire()) {
                LOG.warn("Kafka does not let this worker commit offsets: {}", failure.getMessage());
            }
        });
    }

    /** Starts each partition where Kafka now begins, or where its log was cut short, and reports what that skips. */
    void reset(InvalidOffsetException cause, Delivery delivery) {
        Map<TopicPartition, Long> wanted = cause instanceof OffsetOutOfRangeException
                ? ((OffsetOutOfRangeException) cause).offsetOutOfRangePartitions()
                : Map.of();
        Map<TopicPartition, OffsetAndMetadata> cuts = cause instanceof LogTruncationException
                ? ((LogTruncationException) cause).divergentOffsets()
                : Map.of();
        consumer.beginningOffsets(cause.partitions(), TIMEOUT).forEach((partition, first) -> {
            long from = wanted.getOrDefault(partition, 0L);
            OffsetAndMetadata cut = cuts.get(partition);
            long resumeAt = cut == null ? first : Math.max(first, cut.offset());
            consumer.seek(partition, resumeAt);
            if (from != resumeAt) {
                delivery.addGap(
                        progress(partition),
                        resumeAt,
                        String.format(
                                "Kafka no longer has offset %d of %s, and goes on from %d", from, partition, resumeAt));
            }
        });
    }

    void rewindHeld() {
        partitions.replaceAll((partition, progress) -> {
            if (!progress.isHeld()) {
                return progress;
            }
            consumer.seek(partition, toCommit(progress));
            return progress.restarted();
        });
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
        if (!assigned.isEmpty()) {
            LOG.info("Consuming {}", assigned);
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
        Map<TopicPartition, OffsetAndMetadata> due = due(revoked);
        try {
            if (!due.isEmpty()) {
                consumer.commitSync(due, TIMEOUT);
            }
        } catch (KafkaException e) {
            LOG.debug("The next owner will repeat some work", e);
        }
        onPartitionsLost(revoked);
    }

    /** They have another owner already, whose offsets we must not overwrite. */
    @Override
    public void onPartitionsLost(Collection<TopicPartition> lost) {
        lost.forEach(partitions::remove);
    }

    private Map<TopicPartition, OffsetAndMetadata> due(Collection<TopicPartition> among) {
        Map<TopicPartition, OffsetAndMetadata> due = new HashMap<>();
        partitions.forEach((partition, progress) -> {
            if (progress.needsCommit() && among.contains(partition)) {
                due.put(partition, toCommit(progress));
            }
        });
        return due;
    }
}
