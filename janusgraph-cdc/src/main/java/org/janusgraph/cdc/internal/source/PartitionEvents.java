package org.janusgraph.cdc.internal.source;

import java.util.function.Consumer;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.runtime.Environment;

/** Consecutive events of one partition. */
public final class PartitionEvents {
    /** Receives each record, decoded or not. */
    public interface Handler {
        /** If it throws {@link UnreadableException}, the record goes to {@link #unreadable}. */
        void event(RawRecord record, CellEvent event);

        void unreadable(RawRecord record, UnreadableException cause);
    }

    private final Partition partition;
    private final int size;
    private final long knownSinceNanos;
    private final Consumer<Handler> reader;

    PartitionEvents(Partition partition, int size, long knownSinceNanos, Consumer<Handler> reader) {
        this.partition = partition;
        this.size = size;
        this.knownSinceNanos = knownSinceNanos;
        this.reader = reader;
    }

    public Partition partition() {
        return partition;
    }

    public int size() {
        return size;
    }

    /** A moment, on {@link Environment#nanoTime}, at which the source already had all of these. */
    public long knownSinceNanos() {
        return knownSinceNanos;
    }

    /** Decodes them, in order. */
    public void read(Handler handler) {
        reader.accept(handler);
    }
}
