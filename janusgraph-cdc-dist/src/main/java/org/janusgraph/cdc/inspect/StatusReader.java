package org.janusgraph.cdc.inspect;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.inspect.kafka.GroupLag;
import org.janusgraph.cdc.inspect.kafka.KafkaView;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.SystemEnvironment;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.internal.wiring.Indexing;

/** Works the status out from Kafka, the graph and the index, so that it is true with every worker dead too. */
public final class StatusReader implements AutoCloseable {
    private final WorkerSetup configuration;
    private final WorkerSettings settings;
    private final GraphConnection graph;
    private final Indexing indexing;
    private final KafkaView kafka;
    private final DeadLetters deadLetters;

    public StatusReader(WorkerSetup configuration) {
        this.configuration = configuration;
        settings = configuration.settings();
        graph = Graphs.openExisting(configuration.graphConfig());
        indexing = Indexing.ofManagedIndexes(graph, Retrier.none(SystemEnvironment.INSTANCE));
        kafka = new KafkaView(settings);
        deadLetters = configuration.openDeadLetters();
    }

    /** @throws OutageException if Kafka or Cassandra does not answer */
    public Status read() {
        List<String> problems = new ArrayList<>();
        List<Status.Worker> workers = kafka.workers();
        GroupLag behind = GroupLag.read(kafka, configuration, graph.graph().clock());
        long lagEvents = behind.events();
        Optional<Duration> lag = Optional.ofNullable(behind.time());
        List<DeadLetter> letters = Lists.transform(deadLetters.read(), DeadLetters.Problem::letter);
        if (!behind.topicExists()) {
            problems.add("The topic " + String.join(", ", settings.topics()) + " does not exist.");
        } else if (workers.stream().allMatch(worker -> worker.partitions().isEmpty())) {
            problems.add("No worker is running on the topic.");
        } else if (lag.isEmpty()) {
            problems.add("The topic holds no heartbeat: capture may be down.");
        } else if (lag.filter(age -> age.compareTo(settings.millis(WorkerSettings.STALL_MS)) > 0)
                .isPresent()) {
            problems.add(
                    lagEvents == 0
                            ? "No heartbeat comes back: capture is down or far behind."
                            : "The workers are behind.");
        }
        if (!letters.isEmpty()) {
            problems.add("There are dead letters. List them with janusgraph-cdc dead-letters.");
        }
        graph.storedSettings()
                .repairsNeeded()
                .forEach((index, reason) -> problems.add("A repair is needed for index." + index + ": " + reason));
        List<IndexHealth> health = IndexHealth.ofAll(indexing);
        health.forEach(index -> problems.addAll(index.problems()));
        List<Status.Index> indexes = health.stream()
                .map(index -> new Status.Index(
                        index.name(),
                        index.state(),
                        index.documents(),
                        letters.stream()
                                .filter(letter -> index.name().equals(letter.index()))
                                .count()))
                .toList();
        return new Status(
                graph.graph().name(),
                settings.groupId(),
                workers,
                lagEvents,
                lag.map(age -> age.toMillis() / 1000.0).orElse(null),
                indexes,
                letters.size(),
                graph.storedSettings().lastSweep().orElse(null),
                problems);
    }

    @Override
    public void close() {
        deadLetters.close();
        kafka.close();
        indexing.close();
        graph.close();
    }
}
