package org.janusgraph.cdc.inspect;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.inspect.cql.CassandraChecks;
import org.janusgraph.cdc.inspect.kafka.KafkaChecks;
import org.janusgraph.cdc.internal.wiring.Graphs;

/** Checks every link at once, against one deadline. It leaves its threads and connections to the JVM's exit. */
public final class Doctor {
    private static final Duration DEADLINE = Duration.ofSeconds(24);
    private static final String FIX_GRAPH =
            "Start Cassandra, or correct storage.* in the file that cdc.graph-config names.";
    private static final String FIX_KAFKA = "Start Kafka, or correct cdc.bootstrap-servers and cdc.consumer.*.";

    private final Executor threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());
    private final Stopwatch clock = Stopwatch.createStarted();
    private final Map<String, CompletableFuture<Finding>> findings = new LinkedHashMap<>();

    private Doctor() {}

    /** Reports each link in the order in which a change passes them. */
    public static void examine(Path properties, BiConsumer<String, Finding> report) {
        WorkerSetup configuration;
        try {
            configuration = WorkerSetup.load(properties);
            report.accept("settings", Finding.ok(properties + ", with the graph of " + configuration.graphConfig()));
        } catch (CdcConfigurationException e) {
            report.accept("settings", Finding.fail(properties + " cannot be used", String.valueOf(e.getMessage())));
            return;
        }
        Doctor doctor = new Doctor();
        doctor.start(configuration);
        doctor.findings.forEach((link, finding) -> report.accept(link, finding.join()));
    }

    private void start(WorkerSetup configuration) {
        CompletableFuture<GraphChecks> graph = within(CompletableFuture.supplyAsync(
                () -> new GraphChecks(Graphs.openExisting(configuration.graphConfig())), threads));
        CompletableFuture<KafkaChecks> kafka =
                within(CompletableFuture.supplyAsync(() -> KafkaChecks.connect(configuration), threads));
        check("graph", graph.thenApplyAsync(GraphChecks::managedIndexes, threads), FIX_GRAPH);
        after(graph, "instances", GraphChecks::instances, FIX_GRAPH);
        after(graph, "nodes", checks -> new CassandraChecks(checks.graph()).nodes(), FIX_GRAPH);
        after(graph, "table", checks -> new CassandraChecks(checks.graph()).table(), FIX_GRAPH);
        CompletableFuture<Finding> probe = once(
                graph.thenCombine(kafka, Map::entry),
                both -> both.getValue().probe(both.getKey().graph()),
                FIX_KAFKA);
        // The probe can bring the topic about. If it used up the time, the earlier look stands.
        CompletableFuture<Finding> topic = explained(kafka.thenApplyAsync(KafkaChecks::topics, threads), FIX_KAFKA);
        findings.put(
                "topic",
                probe.thenCompose(probed -> probed.state() == Finding.State.OK
                        ? explained(kafka.thenApplyAsync(KafkaChecks::topics, threads), FIX_KAFKA)
                        : topic));
        findings.put("capture", probe);
        after(kafka, "workers", KafkaChecks::group, FIX_KAFKA);
        after(
                graph,
                "indexes",
                GraphChecks::indexes,
                "Start the index's server, or correct index.[X].* in the graph's properties.");
        after(graph, "repairs", GraphChecks::repairs, FIX_GRAPH);
    }

    private <T> void after(CompletableFuture<T> needed, String link, Function<T, Finding> check, String fix) {
        findings.put(link, once(needed, check, fix));
    }

    private <T> CompletableFuture<Finding> once(CompletableFuture<T> needed, Function<T, Finding> check, String fix) {
        return needed.thenCompose(
                        ready -> explained(CompletableFuture.supplyAsync(() -> check.apply(ready), threads), fix))
                .exceptionally(failure -> Finding.skip("not checked, because of a failure above"));
    }

    private void check(String link, CompletableFuture<Finding> finding, String fix) {
        findings.put(link, explained(finding, fix));
    }

    private CompletableFuture<Finding> explained(CompletableFuture<Finding> finding, String fix) {
        return within(finding).exceptionally(failure -> {
            Throwable cause = failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure;
            return Finding.fail(
                    cause instanceof TimeoutException
                            ? "no answer within " + DEADLINE.toSeconds() + " s"
                            : String.valueOf(cause.getMessage()),
                    fix);
        });
    }

    private <T> CompletableFuture<T> within(CompletableFuture<T> work) {
        return work.orTimeout(DEADLINE.minus(clock.elapsed()).toMillis(), TimeUnit.MILLISECONDS);
    }
}
