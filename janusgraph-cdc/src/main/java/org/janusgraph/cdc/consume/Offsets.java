package org.janusgraph.cdc.consume;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.RateLimiter;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tracks and commits how far the work on each owned partition has come. Only the consumer's thread changes it. */
final class Offsets implements ConsumerRebalanceListener {
    private static final Logger LOG = LoggerFactory.getLogger(Offsets.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final Consumer<?, ?> consumer;
    private final Map<TopicPartition, PartitionProgress> partitions = new ConcurrentHashMap<>();
    private final RateLimiter commits = RateLimiter.create(20);
    private final RateLimiter warnings = RateLimiter.create(1.0 / 60);
    private boolean committing;

    Offsets(Consumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    PartitionProgress progress(TopicPartition partition) {
        return requireNonNull(partitions.get(partition));
    }

    Map<TopicPartition, PartitionProgress> all() {
        return Map.copyOf(partitions);
    }

    /** Starts to track the partitions that are new to this consumer, from what the group has committed for them. */
    void adoptAssigned() {
        Set<TopicPartition> added = Set.copyOf(Sets.difference(consumer.assignment(), partitions.keySet()));
        if (!added.isEmpty()) {
            Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(added, TIMEOUT);
            added.forEach(partition -> partitions.put(partition, new PartitionProgress(committed.get(partition))));
        }
    }

    boolean hasUnread() {
        return partitions.values().stream().anyMatch(PartitionProgress::hasUnread);
    }

    long eventsWaiting() {
        return partitions.values().stream()
                .mapToLong(PartitionProgress::eventsWaiting)
                .sum();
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
                        requireNonNull(owners.get(partition)).committed(offset.offset()));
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
            consumer.seek(partition, progress.toCommit());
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
                due.put(partition, progress.toCommit());
            }
        });
        return due;
    }
}
