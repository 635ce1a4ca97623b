package org.janusgraph.cdc.capture.kafka;

import org.jspecify.annotations.Nullable;

/**
 * Changes that Kafka will never get.
 *
 * @param reason it never quotes a value
 * @param ofGraph false if they are known to be another table's, which is no reason to repair a graph
 */
public record LostChanges(String reason, boolean ofGraph) {
    /** The one to report. */
    public static @Nullable LostChanges worse(@Nullable LostChanges first, @Nullable LostChanges second) {
        return first == null || (second != null && second.ofGraph && !first.ofGraph) ? second : first;
    }
}
