package org.janusgraph.cdc.internal.source;

import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.janusgraph.cdc.internal.runtime.Task;
import org.jspecify.annotations.Nullable;

/**
 * The source port: one consumer's share of the graph's changes. Each change is delivered at least once, and again after
 * a restart unless its {@link Checkpoint} was reached. Its steps do whatever it needs done in the background.
 */
public interface Source extends Task {
    /** The next events, or null if none came in time. Until they are taken, it reads no more. */
    @Nullable
    Delivery take(Duration timeout);

    /** Delivers again everything from where a {@link Checkpoint#hold} stopped the commits. */
    void rewind();

    /** The ones that this consumer owns now. */
    Map<Partition, PartitionProgress> partitions();

    /** For each number, true for one consumer of the group, bar the moments when partitions move. */
    boolean ownsShare(int number);

    /** Delivers nothing more, but goes on committing. */
    void stopReading();

    /** Makes its next step commit what is done, and be its last. */
    void stop();

    /** Call after reading a whole delivery, and before acting on it. It throws if these are not the graph's events at all. */
    default void requireRightEvents() {}

    /** @param onLoss told if the source has been replaced since any consumer last asked */
    default void checkHistory(Consumer<String> onLoss) {}
}
