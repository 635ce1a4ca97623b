package org.janusgraph.cdc.internal.engine;

import org.janusgraph.cdc.common.Generations;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.jspecify.annotations.Nullable;

/**
 * Remembers when elements were last read, for the documents that were made current then. A change that was already
 * known at that time needs no visit of its own. Under a backlog that spares nearly every repeated event, however far
 * apart the partitions run, and it is exact: an event that arrives after the read is never dropped.
 */
final class RecentReads {
    private static final int GENERATION_SIZE = 75_000;

    private final Generations<Element, Visit> recentReads = new Generations<>(GENERATION_SIZE);

    private static final class Visit {
        final long startNanos;
        final ManagedIndex index;
        final @Nullable Visit other;

        Visit(long startNanos, ManagedIndex index, @Nullable Visit other) {
            this.startNanos = startNanos;
            this.index = index;
            this.other = other;
        }
    }

    /** A change of schema makes new {@link ManagedIndex} objects, and so voids every visit. */
    boolean cover(Change change, ManagedIndex index) {
        for (Visit visit = recentReads.get(change.element()); visit != null; visit = visit.other) {
            if (visit.index == index) {
                return change.isSeenByReadAt(visit.startNanos);
            }
        }
        return false;
    }

    /** @param startNanos taken before the read, and the same for all of the element's indexes */
    void add(Element element, ManagedIndex index, long startNanos) {
        recentReads
                .young()
                .compute(
                        element,
                        (same, last) -> new Visit(
                                startNanos, index, last != null && last.startNanos == startNanos ? last : null));
        recentReads.ageIfFull();
    }
}
