package org.janusgraph.cdc.internal.source;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.janusgraph.cdc.internal.runtime.Environment;

/** One spell of owning a partition. A change of owner or a rewind starts a new one, so late checkpoints commit nothing. */
public final class PartitionProgress {
    private static final int MAX_SIGHTINGS = 1_000;

    private final Environment environment;
    private final Partition partition;
    /** The end offsets seen so far that we have not read up to, with when each was first seen. */
    private final NavigableMap<Long, Long> sightings = new TreeMap<>();

    private volatile Position done;
    private volatile long stamp;
    private volatile long end;
    private volatile boolean held;
    private long committed;
    private long committedStamp;
    private boolean unread;

    /** From what the group has committed. */
    public PartitionProgress(Environment environment, Partition partition, Position start, long stamp) {
        this.environment = environment;
        this.partition = partition;
        this.done = start;
        this.committed = start.offset;
        this.committedStamp = stamp;
        this.stamp = stamp;
    }

    /** For reading again from {@link #done}. */
    public PartitionProgress restarted() {
        PartitionProgress again = new PartitionProgress(environment, partition, done, stamp);
        again.committed(committed, committedStamp);
        return again;
    }

    public Partition partition() {
        return partition;
    }

    /** All before it is finished. To commit it, ask for it before the {@link #stamp}, which is then no older than the work. */
    public Position done() {
        return done;
    }

    /** The last time that was noted in the graph for this partition, or 0. A graph with an earlier one was restored. */
    public long stamp() {
        return stamp;
    }

    public void stamped(long written) {
        stamp = written;
    }

    void advance(Position next) {
        if (!held) {
            done = next;
        }
    }

    void hold() {
        held = true;
    }

    public boolean isHeld() {
        return held;
    }

    /** A new stamp is committed while the work is held too, but not before any work was done. */
    public boolean needsCommit() {
        return done.offset != committed || (stamp != committedStamp && committed > 0);
    }

    public void committed(long offset, long withStamp) {
        committed = offset;
        committedStamp = withStamp;
    }

    /** Events that are not finished, as of a few seconds ago at worst. */
    public long eventsWaiting() {
        return Math.max(0, end - done.offset);
    }

    /** Tells of the end while nothing is being read. */
    public void endsAt(long endOffset) {
        end = endOffset;
    }

    public boolean hasUnread() {
        return unread;
    }

    public void sawEnd(long endOffset, long readUpTo) {
        end = endOffset;
        unread = endOffset > readUpTo;
        if (sightings.size() < MAX_SIGHTINGS) {
            sightings.putIfAbsent(endOffset, environment.nanoTime());
        }
    }

    /** The earliest moment at which the source is known to have had every event before this offset. */
    long knownSince(long nextOffset) {
        sightings.headMap(nextOffset).clear();
        return sightings.isEmpty()
                ? environment.nanoTime()
                : sightings.firstEntry().getValue();
    }
}
