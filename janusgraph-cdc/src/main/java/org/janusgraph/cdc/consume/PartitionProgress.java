package org.janusgraph.cdc.consume;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/** One spell of owning a partition. A rebalance or rewind starts a new one, so late checkpoints commit nothing. */
final class PartitionProgress {
    private static final int MAX_SIGHTINGS = 1_000;
    /** A stored format: the metadata of a committed offset. */
    private static final String STAMP_PREFIX = "stamp=";

    /** The end offsets seen so far that we have not read up to, with when each was first seen. */
    private final NavigableMap<Long, Long> sightings = new TreeMap<>();

    /** The next offset, with the leader epoch by which Kafka can tell that its log was cut short before it. */
    private volatile OffsetAndMetadata done;

    private volatile long stamp;
    private volatile long end;
    private volatile boolean held;
    private final boolean resumed;
    private long committed;
    private boolean unread;

    /** @param start what the group has committed, if anything */
    PartitionProgress(@Nullable OffsetAndMetadata start) {
        resumed = start != null;
        done = start != null ? start : new OffsetAndMetadata(0);
        committed = done.offset();
        stamp = done.metadata().startsWith(STAMP_PREFIX)
                ? NumberUtils.toLong(done.metadata().substring(STAMP_PREFIX.length()))
                : 0;
    }

    PartitionProgress restarted() {
        PartitionProgress again = new PartitionProgress(toCommit());
        again.committed = committed;
        return again;
    }

    /** Whether the group had worked on it before. */
    boolean isResumed() {
        return resumed;
    }

    /** The last one that the {@link RestoreGuard} wrote to the graph for this partition, or 0. */
    long stamp() {
        return stamp;
    }

    void stamped(long written) {
        stamp = written;
    }

    void advance(OffsetAndMetadata next) {
        if (!held) {
            done = next;
        }
    }

    void hold() {
        held = true;
    }

    boolean isHeld() {
        return held;
    }

    OffsetAndMetadata toCommit() {
        // In this order, so that the stamp is no older than the work.
        OffsetAndMetadata next = done;
        return new OffsetAndMetadata(next.offset(), next.leaderEpoch(), stamp == 0 ? "" : STAMP_PREFIX + stamp);
    }

    boolean needsCommit() {
        return done.offset() != committed;
    }

    void committed(long offset) {
        committed = offset;
    }

    long eventsWaiting() {
        return Math.max(0, end - done.offset());
    }

    /** Tells of the end while the partition is paused, and no poll does. */
    void endsAt(long endOffset) {
        end = endOffset;
    }

    boolean hasUnread() {
        return unread;
    }

    void sawEnd(long endOffset, long position) {
        end = endOffset;
        unread = endOffset > position;
        if (sightings.size() < MAX_SIGHTINGS) {
            sightings.putIfAbsent(endOffset, System.nanoTime());
        }
    }

    /** The earliest moment at which Kafka is known to have had every record before this offset. */
    long knownSince(long nextOffset) {
        sightings.headMap(nextOffset).clear();
        return sightings.isEmpty() ? System.nanoTime() : sightings.firstEntry().getValue();
    }
}
