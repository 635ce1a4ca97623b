package org.janusgraph.cdc.inspect.kafka;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.inspect.Finding;
import org.janusgraph.cdc.inspect.WorkerSetup;
import org.janusgraph.cdc.inspect.cql.CassandraChecks;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.patch.core.Signal;
import org.jspecify.annotations.Nullable;

/** The links that need Kafka. */
public record KafkaChecks(WorkerSetup configuration, KafkaView kafka) {
    private static final Duration MIN_RETENTION = Duration.ofDays(1);
    /** Cassandra syncs its log every 10 s by default. */
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(14);
    /** A worker that was started just before needs this long to join. */
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(14);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

    public static KafkaChecks connect(WorkerSetup configuration) {
        KafkaView view = new KafkaView(configuration.settings());
        view.partitions(configuration.settings().topics().get(0));
        return new KafkaChecks(configuration, view);
    }

    public Finding topics() {
        List<String> fine = new ArrayList<>();
        for (String topic : configuration.settings().topics()) {
            int partitions = kafka.partitions(topic).size();
            if (partitions == 0) {
                return Finding.fail(
                        topic + " does not exist",
                        "Start capture, which creates it at the graph's first write. cdc.topics must be <topic.prefix>.<keyspace>.edgestore.");
            }
            Config limits = kafka.configuration(topic);
            Duration retention = Duration.ofMillis(
                    Long.parseLong(limits.get(TopicConfig.RETENTION_MS_CONFIG).value()));
            long bytes = Long.parseLong(
                    limits.get(TopicConfig.RETENTION_BYTES_CONFIG).value());
            if (!retention.isNegative() && retention.compareTo(MIN_RETENTION) < 0) {
                return Finding.fail(
                        topic + " keeps events for only " + retention.toMinutes() + " minutes",
                        "Run: kafka-configs.sh --bootstrap-server "
                                + configuration
                                        .settings()
                                        .list(WorkerSettings.BOOTSTRAP_SERVERS)
                                        .get(0) + " --alter --topic " + topic + " --add-config retention.ms=604800000");
            }
            fine.add("%s has %d partitions, kept %s%s, with cleanup policy %s"
                    .formatted(
                            topic,
                            partitions,
                            retention.isNegative() ? "for ever" : retention.toHours() + " hours",
                            bytes < 0 ? "" : " or up to " + (bytes >> 20) + " MB each",
                            limits.get(TopicConfig.CLEANUP_POLICY_CONFIG).value()));
        }
        return Finding.ok(String.join("; ", fine));
    }

    public Finding group() {
        String group = configuration.settings().groupId();
        awaitUpTo(JOIN_TIMEOUT, () -> consumers() > 0);
        long workers = consumers();
        return workers == 0
                ? Finding.fail(
                        "group " + group + " has no worker on the topic",
                        "Start one with janusgraph-cdc run, or check cdc.group-id.")
                : Finding.ok("group " + group + " has " + workers + (workers == 1 ? " consumer" : " consumers"));
    }

    private long consumers() {
        return kafka.workers().stream()
                .filter(worker -> !worker.partitions().isEmpty())
                .count();
    }

    private static void awaitUpTo(Duration timeout, BooleanSupplier condition) {
        Stopwatch clock = Stopwatch.createStarted();
        while (!condition.getAsBoolean() && clock.elapsed().compareTo(timeout) < 0) {
            Uninterruptibles.sleepUninterruptibly(BETWEEN_LOOKS);
        }
    }

    public Finding probe(GraphConnection graph) {
        Map<TopicPartition, Long> ends = new HashMap<>(kafka.offsets(OffsetSpec.latest()));
        byte[] row = Signal.row(ThreadLocalRandom.current().nextInt(Signal.ROWS));
        long sent;
        try {
            sent = graph.heartbeatWriter().send(List.of(row));
        } catch (OutageException e) {
            return CassandraChecks.refusedWrite(e);
        }
        Stopwatch clock = Stopwatch.createStarted();
        // On a quiet graph, the probe is what makes capture create the topic.
        awaitUpTo(PROBE_TIMEOUT, () -> {
            if (ends.isEmpty()) {
                configuration.settings().topics().stream()
                        .flatMap(topic -> kafka.partitions(topic).stream())
                        .forEach(partition -> ends.put(partition, 0L));
            }
            return !ends.isEmpty();
        });
        AtomicReference<@Nullable Duration> took = new AtomicReference<>();
        if (!ends.isEmpty()) {
            kafka.find(ends, 1, PROBE_TIMEOUT.minus(clock.elapsed()), record -> {
                boolean ours = Events.decode(configuration, record)
                        .filter(event -> Arrays.equals(event.row(), row) && event.writeTime() == sent)
                        .isPresent();
                if (ours) {
                    // Kafka's stamp would be from another clock.
                    took.set(Duration.between(graph.graph().clock().getTime(sent), Instant.now()));
                }
                return ours;
            });
        }
        Duration time = took.get();
        return time != null
                ? Finding.ok("a probe went from Cassandra to Kafka in " + time.toMillis() + " ms")
                : Finding.fail(
                        "a probe written to Cassandra did not reach "
                                + configuration.settings().topics(),
                        "On each node, set cdc_enabled: true, run janusgraph-cdc capture, and ask its /health.");
    }
}
