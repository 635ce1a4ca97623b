package org.janusgraph.cdc.worker;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.cdc.consume.ConsumeLoop;
import org.janusgraph.cdc.consume.RestoreGuard;
import org.janusgraph.cdc.consume.TopicIds;
import org.jspecify.annotations.Nullable;

/** Makes sure that one consumer's events still belong to the graph and the topics that the group has been following. */
final class SourceChecks {
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private final ConsumeLoop source;
    private final RestoreGuard restores;
    private final TopicIds topics;
    private final Losses losses;
    private final Stopwatch sinceTopicCheck = Stopwatch.createStarted();
    private @Nullable Set<TopicPartition> checkedAssignment;

    SourceChecks(ConsumeLoop source, RestoreGuard restores, TopicIds topics, Losses losses) {
        this.source = source;
        this.restores = restores;
        this.topics = topics;
        this.losses = losses;
    }

    /** @param delivered whether events are about to be worked on */
    void run(boolean delivered) {
        Set<TopicPartition> assignment = source.assignment();
        boolean due = !assignment.equals(checkedAssignment)
                || sinceTopicCheck.elapsed().compareTo(INTERVAL) > 0;
        if (due || delivered) {
            restores.check();
        }
        if (due) {
            if (!assignment.isEmpty()) {
                topics.check(losses::inAllIndexes);
            }
            checkedAssignment = assignment;
            sinceTopicCheck.reset().start();
        }
    }
}
