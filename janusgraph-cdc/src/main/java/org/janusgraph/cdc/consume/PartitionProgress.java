package org.janusgraph.cdc.consume;

import java.util.NavigableMap;
import java.util.TreeMap;

/** One spell of owning a partition. A rebalance or rewind starts a new one, so late checkpoints commit nothing. */
final class PartitionProgress {
    private static final int MAX_SIGHTINGS = 1_000;

    /** The end offsets seen so far that we have not read up to, with when each was first seen. */
    private final NavigableMap<Long, Long> sightings = new TreeMap<>();

    private volatile long done;
    private volatile long end;
    private volatile boolean held;
    private long committed;
    private boolean unread;

    PartitionProgress(long start) {
        done = start;
        committed = start;
    }

    void advance(long nextOffset) {
        if (!held) {
            done = nextOffset;
        }
    }

    void hold() {
        held = true;
    }

    boolean isHeld() {
        return held;
    }

    long done() {
        return done;
    }

    boolean needsCommit() {
        return done != committed;
    }

    void committed(long offset) {
        committed = offset;
    }

    long eventsWaiting() {
        return Math.max(0, end - done);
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
