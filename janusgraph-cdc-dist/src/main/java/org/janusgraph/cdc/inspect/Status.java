package org.janusgraph.cdc.inspect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} shows. Its JSON has these members, in snake case.
 *
 * @param lagSeconds every commit older than this is indexed; null while there is no record to tell by
 * @param problems empty if all is well
 */
public record Status(
        String keyspace,
        String group,
        List<Worker> workers,
        long lagEvents,
        @Nullable Double lagSeconds,
        List<Index> indexes,
        int deadLetters,
        @Nullable String lastSweep,
        List<String> problems) {
    public record Worker(String host, String clientId, List<Integer> partitions) {}

    /**
     * @param state the statuses of its keys, such as {@code ENABLED} or {@code INSTALLED+ENABLED}
     * @param documents null if the index does not answer, or is disabled
     */
    public record Index(String name, String state, @Nullable Long documents, long deadLetters) {}
}
