package org.janusgraph.cdc.internal.worker;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.source.Partition;
import org.janusgraph.cdc.internal.source.PartitionProgress;
import org.janusgraph.cdc.internal.source.Source;

/** How current the index is, told from the write times of the events and heartbeats that have been dealt with. */
public final class LagTracker {
    private final Environment environment;
    private final List<Source> sources;
    private final Duration heartbeatInterval;
    private final boolean beating;
    /** For each partition, a moment up to which its commits are indexed. */
    private final Map<Partition, Instant> currentAsOf = new HashMap<>();
    /** Stands in for a partition that has brought nothing yet. */
    private final Map<Partition, Instant> ownedSince = new HashMap<>();

    private Instant moved;
    private boolean busy;

    /** @param heartbeatInterval zero if none are sent */
    public LagTracker(Environment environment, List<Source> sources, Duration heartbeatInterval) {
        this.environment = environment;
        this.moved = environment.now();
        this.sources = sources;
        this.heartbeatInterval = heartbeatInterval;
        this.beating = !heartbeatInterval.isZero();
    }

    /** The ones that this worker owns now. */
    synchronized Set<Partition> partitions() {
        Set<Partition> owned = new HashSet<>();
        sources.forEach(source -> owned.addAll(source.partitions().keySet()));
        currentAsOf.keySet().retainAll(owned);
        ownedSince.keySet().retainAll(owned);
        owned.forEach(partition -> ownedSince.putIfAbsent(partition, environment.now()));
        return owned;
    }

    synchronized void arrived(Partition partition, Optional<Instant> oldestWrite) {
        if (!busy) {
            moved = environment.now();
            busy = true;
            if (!beating) {
                // The time since the last event was a quiet spell, and no lag.
                currentAsOf.clear();
                ownedSince.clear();
            }
        }
        oldestWrite.ifPresent(time -> currentAsOf.putIfAbsent(partition, Comparators.min(time, environment.now())));
    }

    synchronized void indexed(Map<Partition, Instant> newestWrites) {
        moved = environment.now();
        // A writer whose clock is ahead must not hide the lag that follows.
        newestWrites.forEach(
                (partition, time) -> currentAsOf.merge(partition, Comparators.min(time, moved), Comparators::max));
        busy = false;
    }

    long eventsWaiting() {
        return sources.stream()
                .flatMap(source -> source.partitions().values().stream())
                .mapToLong(PartitionProgress::eventsWaiting)
                .sum();
    }

    synchronized Duration lag() {
        Instant now = environment.now();
        Instant oldest = partitions().stream()
                .map(partition -> currentAsOf.getOrDefault(partition, ownedSince.getOrDefault(partition, now)))
                .reduce(now, Comparators::min);
        return Lag.of(oldest, busy || (!beating && eventsWaiting() > 0), heartbeatInterval, now);
    }

    /** For how long something should have happened, and has not. */
    synchronized Duration standstill() {
        Instant now = environment.now();
        Instant owning = partitions().stream().map(ownedSince::get).reduce(now, Comparators::min);
        return beating || eventsWaiting() > 0 ? Duration.between(Comparators.max(moved, owning), now) : Duration.ZERO;
    }

    /** A standstill with nothing in the source to work on. */
    Duration silence() {
        return eventsWaiting() == 0 ? standstill() : Duration.ZERO;
    }
}
