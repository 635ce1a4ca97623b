package org.janusgraph.cdc.testkit.bench;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One drain of a backlog.
 *
 * @param reads row reads that Cassandra served from the edgestore
 * @param writes documents that Elasticsearch indexed or deleted
 * @param problem why the run does not count, or null if it ended with the index equal to the graph
 */
record Run(
        Duration time,
        long reads,
        long writes,
        Map<String, Duration> cpu,
        @Nullable String problem) {
    static Run median(List<Run> runs) {
        return runs.stream()
                .filter(run -> run.problem != null)
                .findFirst()
                .orElseGet(() -> runs.stream()
                        .sorted(Comparator.comparing(Run::time))
                        .toList()
                        .get(runs.size() / 2));
    }

    static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
