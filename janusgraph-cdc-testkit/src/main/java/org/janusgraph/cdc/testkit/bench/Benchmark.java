package org.janusgraph.cdc.testkit.bench;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.janusgraph.cdc.testkit.stack.Connector;
import org.janusgraph.cdc.testkit.stack.Layout;
import org.janusgraph.cdc.testkit.stack.ScratchFolder;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bin/benchmark}. */
@Command(
        name = "bin/benchmark",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description = "Times workers on the real servers. Exits with 1 if one of our runs leaves the index wrong.")
public final class Benchmark implements Callable<Integer> {
    static final int PARTITIONS = 4;

    @Parameters(
            paramLabel = "WORKLOAD",
            description =
                    "Any of ${COMPLETION-CANDIDATES}. With none and no option below: all but LARGE, HUGE_HUB and MANY_BIG, and both options.")
    private List<Workload> workloads = new ArrayList<>();

    @Option(names = "--latency", description = "Measure the time from commit to document.")
    private boolean latency;

    @Option(names = "--commit-rate", description = "Measure the writers' side.")
    private boolean commitRate;

    @Option(
            names = "--scans",
            split = ",",
            paramLabel = "WORKLOAD",
            description = "On these of the workloads, also time backfill, verify and stock REINDEX.")
    private Set<Workload> scans = EnumSet.noneOf(Workload.class);

    @Option(
            names = "--feed",
            split = ",",
            paramLabel = "WORKLOAD",
            description = "On these of the workloads, also time the feed.")
    private Set<Workload> feeds = EnumSet.noneOf(Workload.class);

    @Option(names = "--connector", description = "STOCK keys by cell, and OURS partitions by row.")
    private Connector connector = Connector.STOCK;

    @Option(names = "--runs", description = "Runs of our daemon per workload.")
    private int runs = 3;

    @Option(names = "--warm-ups", description = "Untimed runs before those, so that no contender meets cold servers.")
    private int warmUps = 1;

    @Option(names = "--daemons", description = "How many of our daemons share a run.")
    private int daemons = 1;

    @Option(names = "--embedded-runs", description = "Runs of our embedded worker per workload.")
    private int embeddedRuns = 1;

    @Option(
            names = "--peer",
            paramLabel = "CLASSPATH",
            description = "Another worker to time, with the same main class and settings.")
    private @Nullable String peer;

    @Option(names = "--peer-setting", paramLabel = "KEY=VALUE", description = "For the peer's cdc.properties.")
    private Map<String, String> peerSettings = new HashMap<>();

    @Option(names = "--peer-heap")
    private String peerHeap = "4g";

    @Option(names = "--peer-runs", description = "Runs of the peer, and of REINDEX.")
    private int peerRuns = 1;

    @Option(
            names = "--limit",
            paramLabel = "FACTOR",
            description = "Stop the peer, or REINDEX, once it has taken this many times as long as ours.")
    private int limit = 20;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() {
        if (workloads.isEmpty() && !latency && !commitRate) {
            workloads =
                    List.copyOf(EnumSet.complementOf(EnumSet.of(Workload.LARGE, Workload.HUGE_HUB, Workload.MANY_BIG)));
            latency = true;
            commitRate = true;
        }
        boolean correct = true;
        try (ScratchFolder folder = new ScratchFolder("janusgraph-cdc-benchmark");
                Stack stack = Stack.start(folder.path(), Layout.STANDARD, connector)) {
            for (Workload workload : workloads) {
                try (Backlog backlog = new Backlog(stack, workload)) {
                    System.out.printf(
                            "%n%s: %,d events, written in %.1f s%n",
                            workload, backlog.events, Run.seconds(backlog.writeTime));
                    correct &= compare(backlog, scans.contains(workload));
                    if (feeds.contains(workload)) {
                        Run feed = time("feed", runs, () -> backlog.feed(Duration.ofMinutes(30)));
                        System.out.printf(
                                "  feed     %6.1f s  CPU s: %s %s%n",
                                Run.seconds(feed.time()),
                                Maps.transformValues(feed.cpu(), Run::seconds),
                                Objects.toString(feed.problem(), ""));
                        correct &= feed.problem() == null;
                    }
                }
            }
            if (latency) {
                correct &= new Latency(stack).measure();
            }
            if (commitRate) {
                CommitRate.measure(stack);
            }
        }
        return correct ? 0 : 1;
    }

    private boolean compare(Backlog backlog, boolean withScans) {
        Duration own = Duration.ofMinutes(30);
        Supplier<Run> daemon = () -> backlog.drain(new Contender("", "", Map.of(), daemons), own);
        boolean correct = warmUps == 0 || time("warm-up", warmUps, daemon).problem() == null;
        // The two take turns, since Elasticsearch's own speed drifts from minute to minute.
        List<Map.Entry<Long, Duration>> ceilings = new ArrayList<>();
        Run ours = time("daemon", runs, () -> {
            Run run = daemon.get();
            ceilings.add(run.problem() == null ? backlog.ceiling() : Map.entry(0L, Duration.ZERO));
            return run;
        });
        Duration theirs = ours.time().multipliedBy(limit);
        long documents = ceilings.get(0).getKey();
        System.out.printf(
                "  %,d documents change. Elasticsearch alone took %s s for them.%n",
                documents, Lists.transform(ceilings, ceiling -> Run.seconds(ceiling.getValue())));
        report("daemon", ours, ours, backlog.events, documents);
        correct &= ours.problem() == null;
        if (embeddedRuns > 0) {
            Run run = time("embedded", embeddedRuns, () -> backlog.drain(new Contender(null, "", Map.of(), 1), own));
            report("embedded", run, ours, backlog.events, documents);
            correct &= run.problem() == null;
        }
        if (peer != null) {
            report(
                    "peer",
                    time("peer", peerRuns, () -> backlog.drain(new Contender(peer, peerHeap, peerSettings, 1), theirs)),
                    ours,
                    backlog.events,
                    documents);
        }
        if (withScans) {
            Run backfill = time("backfill", runs, () -> backlog.backfill(own));
            report("backfill", backfill, backfill, 0, documents);
            Run verify = time("verify", runs, () -> backlog.verify(own));
            report("verify", verify, backfill, 0, documents);
            correct &= backfill.problem() == null && verify.problem() == null;
            if (peerRuns > 0) {
                report(
                        "REINDEX",
                        time(
                                "REINDEX",
                                peerRuns,
                                () -> backlog.stockReindex(backfill.time().multipliedBy(limit))),
                        backfill,
                        0,
                        documents);
            }
        }
        return correct;
    }

    private static Run time(String name, int count, Supplier<Run> run) {
        List<Run> all = Stream.generate(run).limit(count).toList();
        System.out.printf("  %s took %s s%n", name, Lists.transform(all, each -> Run.seconds(each.time())));
        return Run.median(all);
    }

    private static void report(String name, Run run, Run ours, long events, long documents) {
        double seconds = Run.seconds(run.time());
        double per = Math.max(1, documents);
        System.out.printf(
                "  %-8s %6.1f s (%4.1fx)  %,8.0f events/s  %,7.0f documents/s  %.2f reads and %.2f writes per document  CPU s: %s%s%n",
                name,
                seconds,
                seconds / Run.seconds(ours.time()),
                events / seconds,
                documents / seconds,
                run.reads() / per,
                run.writes() / per,
                Maps.transformValues(run.cpu(), Run::seconds),
                run.problem() == null ? "" : "  FAILED: " + run.problem());
    }
}
