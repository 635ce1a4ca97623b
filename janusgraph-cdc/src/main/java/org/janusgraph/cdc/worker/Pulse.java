package org.janusgraph.cdc.worker;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.cdc.consume.ConsumeLoop;

/** How current the index is, told from the write times of the events and heartbeats that have been dealt with. */
final class Pulse {
    private final List<ConsumeLoop> consumers;
    private final Duration heartbeatInterval;
    private final boolean beating;
    /** For each partition, a moment up to which its commits are indexed. */
    private final Map<TopicPartition, Instant> currentAsOf = new HashMap<>();
    /** Stands in for a partition that has brought nothing yet. */
    private final Map<TopicPartition, Instant> ownedSince = new HashMap<>();

    private Instant moved = Instant.now();
    private boolean busy;

    /** @param heartbeatInterval zero if none are sent */
    Pulse(List<ConsumeLoop> consumers, Duration heartbeatInterval) {
        this.consumers = consumers;
        this.heartbeatInterval = heartbeatInterval;
        this.beating = !heartbeatInterval.isZero();
    }

    /** The ones that this worker owns now. */
    synchronized Set<TopicPartition> partitions() {
        Set<TopicPartition> owned = new HashSet<>();
        consumers.forEach(consumer -> owned.addAll(consumer.assignment()));
        currentAsOf.keySet().retainAll(owned);
        ownedSince.keySet().retainAll(owned);
        owned.forEach(partition -> ownedSince.putIfAbsent(partition, Instant.now()));
        return owned;
    }

    synchronized void arrived(TopicPartition partition, Optional<Instant> oldestWrite) {
        if (!busy) {
            moved = Instant.now();
            busy = true;
            if (!beating) {
                // The time since the last event was a quiet spell, and no lag.
                currentAsOf.clear();
                ownedSince.clear();
            }
        }
        oldestWrite.ifPresent(time -> currentAsOf.putIfAbsent(partition, Comparators.min(time, Instant.now())));
    }

    synchronized void indexed(Map<TopicPartition, Instant> newestWrites) {
        moved = Instant.now();
        // A writer whose clock is ahead must not hide the lag that follows.
        newestWrites.forEach(
                (partition, time) -> currentAsOf.merge(partition, Comparators.min(time, moved), Comparators::max));
        busy = false;
    }

    long eventsWaiting() {
        return consumers.stream().mapToLong(ConsumeLoop::eventsWaiting).sum();
    }

    synchronized Duration lag() {
        Instant now = Instant.now();
        Instant oldest = partitions().stream()
                .map(partition -> currentAsOf.getOrDefault(partition, ownedSince.getOrDefault(partition, now)))
                .reduce(now, Comparators::min);
        // The wait for the next heartbeat is no lag.
        Duration overdue =
                Comparators.max(Duration.ZERO, Duration.between(oldest, now).minus(heartbeatInterval));
        return busy ? Duration.between(oldest, now) : beating || eventsWaiting() > 0 ? overdue : Duration.ZERO;
    }

    /** For how long something should have happened, and has not. */
    synchronized Duration standstill() {
        Instant now = Instant.now();
        Instant owning = partitions().stream().map(ownedSince::get).reduce(now, Comparators::min);
        return beating || eventsWaiting() > 0 ? Duration.between(Comparators.max(moved, owning), now) : Duration.ZERO;
    }

    /** A standstill with nothing in Kafka to work on. */
    Duration silence() {
        return eventsWaiting() == 0 ? standstill() : Duration.ZERO;
    }
}
