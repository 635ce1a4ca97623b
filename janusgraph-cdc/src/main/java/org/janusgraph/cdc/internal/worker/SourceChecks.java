package org.janusgraph.cdc.internal.worker;

import java.time.Duration;
import java.util.Set;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Throttle;
import org.janusgraph.cdc.internal.source.Partition;
import org.janusgraph.cdc.internal.source.Source;
import org.jspecify.annotations.Nullable;

/** Makes sure that one consumer's events still belong to the graph and the source that the group has been following. */
public final class SourceChecks {
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private final Source source;
    private final RestoreGuard restores;

    private final RepairRequests losses;
    private final Throttle regular;
    private @Nullable Set<Partition> checkedAssignment;

    public SourceChecks(Environment environment, Source source, RestoreGuard restores, RepairRequests losses) {
        this.source = source;
        this.restores = restores;
        this.regular = new Throttle(environment, INTERVAL);
        this.losses = losses;
    }

    /** @param delivered whether events are about to be worked on */
    void run(boolean delivered) {
        Set<Partition> assignment = source.partitions().keySet();
        boolean due = !assignment.equals(checkedAssignment) || regular.tryAcquire();
        if (due) {
            // Until they have passed, they stay due.
            checkedAssignment = null;
        }
        if (due) {
            restores.checkAndStamp();
        } else if (delivered) {
            restores.check();
        }
        if (due) {
            if (!assignment.isEmpty()) {
                source.checkHistory(losses::inAllIndexes);
            }
            checkedAssignment = assignment;
        }
    }
}
