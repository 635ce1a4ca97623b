package org.janusgraph.cdc.testkit.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.CdcWorkerConfiguration;
import org.janusgraph.cdc.testkit.oracle.Difference;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.Commands;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Offsets;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.janusgraph.cdc.testkit.stack.Server;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.janusgraph.cdc.testkit.stack.Unchecked;
import org.janusgraph.core.JanusGraph;
import org.jspecify.annotations.Nullable;

/** One workload's events waiting in Kafka, which any number of workers can drain in turn from the same start. */
final class Backlog implements AutoCloseable {
    final Duration writeTime;
    final long events;

    private final Workload workload;
    private final GraphFixture fixture;
    private final Stack stack;
    private final Path lucene;
    private final JanusGraph graph;
    private final SearchState before;
    private final Oracle.Expectation expected;
    private final String topic;
    private final Map<TopicPartition, Long> starts;
    private final Map<TopicPartition, Long> ends;
    private int groups;

    Backlog(Stack stack, Workload workload) {
        this.workload = workload;
        this.stack = stack;
        fixture = stack.newGraph(workload.name());
        fixture.createTopic(Benchmark.PARTITIONS);
        lucene = stack.workDir().resolve("lucene-" + fixture.keyspace());
        graph = fixture.open(workload.mode(), workload.graphSettings(lucene));
        stack.restartStockConnector();
        Runnable write = workload.script.prepare(graph);
        try (CdcIndexUpdateWorker worker =
                CdcIndexUpdateWorker.start(graph, CdcWorkerConfiguration.load(properties(Map.of())))) {
            fixture.awaitConsumed(Duration.ofMinutes(5));
        }
        before = new SearchState(fixture);
        Map<TopicPartition, Long> prepared = fixture.endOffsets();

        Stopwatch clock = Stopwatch.createStarted();
        write.run();
        writeTime = clock.elapsed();
        fixture.awaitCaptured();

        boolean copied = workload.copies() > 1 || workload == Workload.WRAPPED;
        topic = copied
                ? TopicCopy.of(fixture, prepared, workload.copies(), workload == Workload.WRAPPED)
                : fixture.topic();
        ends = new Offsets(stack.admin(), topic).ends();
        starts = copied ? Maps.transformValues(ends, end -> 0L) : prepared;
        events = sum(ends) - sum(starts);
        expected = Oracle.expectation(graph);
    }

    /** From the worker's launch until its group has committed the last offset. Then the oracle. */
    Run drain(Contender contender, Duration limit) {
        restoreIndexes();
        if (Files.exists(lucene)) {
            Unchecked.run(() -> MoreFiles.deleteDirectoryContents(lucene, RecursiveDeleteOption.ALLOW_INSECURE));
        }
        String group = newGroup();
        Map<String, String> settings = new HashMap<>(contender.settings());
        settings.putAll(Map.of("cdc.group-id", group, "cdc.topics", topic));
        Run run;
        // An embedded worker keeps Lucene's lock for as long as its graph is open.
        try (JanusGraph brief =
                workload == Workload.LUCENE ? fixture.open(workload.mode(), workload.graphSettings(lucene)) : null) {
            Meter meter = new Meter();
            try (Contender.Running worker = contender.start(brief == null ? graph : brief, properties(settings))) {
                run = awaitEnd(worker, group, meter, limit);
            }
        }
        return checked(run);
    }

    /** The feed's whole process, to a file and in a 256 MB heap. */
    Run feed(Duration limit) {
        String group = newGroup();
        Path output = stack.workDir().resolve(group + ".jsonl");
        Path file =
                properties(Map.of("cdc.feed.group-id", group, "cdc.topics", topic, "cdc.feed.file", output.toString()));
        Meter meter = new Meter();
        try (Contender.Running feed =
                Contender.running(List.of(Commands.janusgraphCdc(Path.of(file + ".log"), "feed", file.toString())
                        .environment("JANUSGRAPH_CDC_OPTS", "-Xmx256m")
                        .start()))) {
            return awaitEnd(feed, group, meter, limit);
        } finally {
            Unchecked.run(() -> Files.deleteIfExists(output));
        }
    }

    private String newGroup() {
        String group = fixture.groupId() + "-" + ++groups;
        Unchecked.run(() -> stack.admin()
                .alterConsumerGroupOffsets(group, Maps.transformValues(starts, OffsetAndMetadata::new))
                .all()
                .get());
        return group;
    }

    private Run awaitEnd(Contender.Running worker, String group, Meter meter, Duration limit) {
        Offsets offsets = new Offsets(stack.admin(), topic);
        long left = events;
        while (left > 0 && worker.isAlive() && meter.clock.elapsed().compareTo(limit) < 0) {
            // Asking costs CPU too, so a long run is asked less often.
            Poll.sleep(Duration.ofMillis(Math.max(100, meter.clock.elapsed().toMillis() / 100)));
            // Heartbeats take a partition past its end.
            left = sum(ends)
                    - sum(Maps.transformEntries(
                            offsets.committed(group),
                            (partition, done) -> Math.min(done, ends.getOrDefault(partition, 0L))));
        }
        String problem = worker.isAlive()
                ? "unfinished, at %d%%".formatted(100 - 100 * left / events)
                : "died: " + StringUtils.right(worker.output(), 500);
        return meter.stop(worker.cpuTime(), left > 0 ? problem : null);
    }

    /** The documents that the backlog changes, and Elasticsearch's own time for them. Call it after a correct run. */
    Map.Entry<Long, Duration> ceiling() {
        if (workload == Workload.LUCENE) {
            return Map.entry(expected.size(), Duration.ZERO);
        }
        SearchState after = new SearchState(fixture);
        return Map.entry(after.changesSince(before), after.timeFrom(before));
    }

    /** The whole process of a backfill into the starting indexes. Then the oracle. */
    Run backfill(Duration limit) {
        restoreIndexes();
        return time(file -> Commands.janusgraphCdc(Path.of(file + ".log"), "backfill", file.toString()), limit, true);
    }

    /** Call it after a correct run, so that its exit code is the check. */
    Run verify(Duration limit) {
        return time(file -> Commands.janusgraphCdc(Path.of(file + ".log"), "verify", file.toString()), limit, false);
    }

    Run stockReindex(Duration limit) {
        restoreIndexes();
        return time(
                file -> ChildJvm.java(
                                Classpaths.stockJanusGraph(), StockReindex.class.getName(), Path.of(file + ".log"))
                        .jvmOptions("-Xmx4g")
                        .args(file.toString()),
                limit,
                true);
    }

    private Run time(Function<Path, ChildJvm.Builder> command, Duration limit, boolean oracle) {
        Meter meter = new Meter();
        try (ChildJvm process = command.apply(fixture.writeGraphProperties(workload.mode(), Map.of()))
                .start()) {
            boolean ended = Poll.until(limit, () -> {
                // An ended process no longer tells its CPU time, so keep asking.
                Duration unused = process.cpuTime();
                return !process.isAlive();
            });
            String problem = !ended
                    ? "unfinished"
                    : process.awaitExit(Duration.ZERO) != 0 ? StringUtils.right(process.output(), 500) : null;
            Run run = meter.stop(process.cpuTime(), problem);
            return oracle ? checked(run) : run;
        }
    }

    private Run checked(Run run) {
        List<Difference> differences = run.problem() == null ? expected.differences(stack.search()) : List.of();
        return differences.isEmpty()
                ? run
                : new Run(
                        run.time(),
                        run.reads(),
                        run.writes(),
                        run.cpu(),
                        differences.size() + " wrong documents, such as " + differences.get(0));
    }

    /** What the servers do between its creation and {@link #stop}. */
    private final class Meter {
        private final long reads = rowReads();
        private final long writes = fixture.documentWrites();
        private final Map<Server, Duration> cpu = Maps.toMap(stack.servers(), Server::cpuTime);
        private final Stopwatch clock = Stopwatch.createStarted();

        Run stop(Duration ownCpu, @Nullable String problem) {
            Duration time = clock.elapsed();
            Map<String, Duration> used = new LinkedHashMap<>();
            cpu.forEach((server, start) ->
                    used.put(server.toString(), server.cpuTime().minus(start)));
            used.put("itself", ownCpu);
            return new Run(time, rowReads() - reads, fixture.documentWrites() - writes, used, problem);
        }
    }

    private Path properties(Map<String, String> settings) {
        return fixture.writeWorkerProperties(workload.mode(), workload.graphSettings(lucene), settings);
    }

    private long rowReads() {
        String query =
                "SELECT count FROM system_views.local_read_latency WHERE keyspace_name = ? AND table_name = 'edgestore'";
        return requireNonNull(stack.cql().execute(query, fixture.keyspace()).one())
                .getLong(0);
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public void close() {
        fixture.close();
        // Its flushes and compactions would otherwise run during the next workload's timing.
        stack.cql().execute("TRUNCATE " + fixture.keyspace() + ".edgestore");
    }

    /** The workers' notes go too, or they would notice the new indexes and run a repair beside the timed work. */
    private void restoreIndexes() {
        before.restore();
        stack.cql()
                .execute("DELETE FROM " + fixture.keyspace()
                        + ".system_properties WHERE key = textAsBlob('cdc-progress-1')");
    }
}
