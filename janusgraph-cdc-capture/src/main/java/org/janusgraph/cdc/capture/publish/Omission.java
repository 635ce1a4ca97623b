package org.janusgraph.cdc.capture.publish;

import org.jspecify.annotations.Nullable;

/**
 * Changes that Kafka will never get.
 *
 * @param reason it never quotes a value
 * @param ofGraph false if they are known to be another table's, which is no reason to repair a graph
 */
public record Omission(String reason, boolean ofGraph) {
    /** The one to report. */
    public static @Nullable Omission graver(@Nullable Omission first, @Nullable Omission second) {
        return first == null || (second != null && second.ofGraph && !first.ofGraph) ? second : first;
    }
}
