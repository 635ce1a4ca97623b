package org.janusgraph.cdc.inspect;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.cdc.CdcWorkerConfiguration;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.deadletter.DeadLetter;
import org.janusgraph.cdc.deadletter.DeadLetterTopic;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.graph.GraphConnection;

/** Works the status out from Kafka, the graph and the index, so that it is true with every worker dead too. */
public final class StatusReader implements AutoCloseable {
    private final CdcWorkerConfiguration configuration;
    private final WorkerSettings settings;
    private final GraphConnection graph;
    private final Engine engine;
    private final KafkaView kafka;
    private final DeadLetterTopic deadLetters;

    public StatusReader(CdcWorkerConfiguration configuration) {
        this.configuration = configuration;
        settings = configuration.settings();
        graph = GraphConnection.openExisting(configuration.graphConfig());
        engine = new Engine(graph, Retrier.none());
        kafka = new KafkaView(settings);
        deadLetters = new DeadLetterTopic(settings);
    }

    /** @throws OutageException if Kafka or Cassandra does not answer */
    public Status read() {
        List<String> problems = new ArrayList<>();
        List<Status.Worker> workers = kafka.workers();
        Map<TopicPartition, Long> firsts = kafka.offsets(OffsetSpec.earliest());
        Map<TopicPartition, OffsetAndMetadata> committed = kafka.committed();
        long lagEvents = 0;
        // The oldest record that is not done. With none, the last one, which on a quiet graph is a heartbeat.
        Map<TopicPartition, Long> telling = new HashMap<>();
        for (Map.Entry<TopicPartition, Long> end :
                kafka.offsets(OffsetSpec.latest()).entrySet()) {
            long first = firsts.getOrDefault(end.getKey(), 0L);
            OffsetAndMetadata done = committed.get(end.getKey());
            long next = Longs.constrainToRange(done == null ? first : done.offset(), first, end.getValue());
            lagEvents += end.getValue() - next;
            if (end.getValue() > first && (next < end.getValue() || settings.number(Setting.HEARTBEAT_MS) > 0)) {
                telling.put(end.getKey(), Math.min(next, end.getValue() - 1));
            }
        }
        Optional<Duration> lag = settings.number(Setting.HEARTBEAT_MS) == 0 && lagEvents == 0
                ? Optional.of(Duration.ZERO)
                : ageOfOldest(telling);
        List<DeadLetter> letters = Lists.transform(deadLetters.read(), DeadLetterTopic.Problem::letter);
        if (firsts.isEmpty()) {
            problems.add("The topic " + String.join(", ", settings.topics()) + " does not exist.");
        } else if (workers.stream().allMatch(worker -> worker.partitions().isEmpty())) {
            problems.add("No worker is running on the topic.");
        } else if (lag.isEmpty()) {
            problems.add("The topic holds no heartbeat: capture may be down.");
        } else if (lag.filter(age -> age.compareTo(settings.millis(Setting.STALL_MS)) > 0)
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
        List<IndexHealth> health = IndexHealth.ofAll(engine);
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
                graph.keyspace(),
                settings.groupId(),
                workers,
                lagEvents,
                lag.map(age -> age.toMillis() / 1000.0).orElse(null),
                indexes,
                letters.size(),
                graph.storedSettings().lastSweep().orElse(null),
                problems);
    }

    private Optional<Duration> ageOfOldest(Map<TopicPartition, Long> records) {
        List<Duration> ages = new ArrayList<>();
        // From before the read, which can take a second.
        Instant now = Instant.now();
        kafka.find(
                records,
                records.size(),
                Duration.ofSeconds(5),
                record -> Events.decode(configuration, record)
                        .flatMap(event -> event.writtenAt(graph.clock()))
                        .map(written -> ages.add(Comparators.max(Duration.ZERO, Duration.between(written, now))))
                        .orElse(false));
        return ages.stream().max(Comparator.naturalOrder());
    }

    @Override
    public void close() {
        deadLetters.close();
        kafka.close();
        engine.close();
        graph.close();
    }
}
