package org.janusgraph.cdc.testkit.bench;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
    @Parameters(
            paramLabel = "WORKLOAD",
            description =
                    "Any of ${COMPLETION-CANDIDATES}. With none and no option below: all but LARGE, and both options.")
    private List<Workload> workloads = new ArrayList<>();

    @Option(names = "--latency", description = "Measure the time from commit to document.")
    private boolean latency;

    @Option(names = "--commit-rate", description = "Measure the writers' side.")
    private boolean commitRate;

    @Option(names = "--runs", description = "Runs of our daemon per workload.")
    private int runs = 3;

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

    @Option(names = "--peer-runs")
    private int peerRuns = 1;

    @Option(names = "--limit", paramLabel = "SECONDS", description = "When to give up on a run.")
    private int limit = 600;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() {
        if (workloads.isEmpty() && !latency && !commitRate) {
            workloads = List.copyOf(EnumSet.complementOf(EnumSet.of(Workload.LARGE)));
            latency = true;
            commitRate = true;
        }
        boolean correct = true;
        try (ScratchFolder folder = new ScratchFolder("janusgraph-cdc-benchmark");
                Stack stack = Stack.start(folder.path())) {
            for (Workload workload : workloads) {
                try (Backlog backlog = new Backlog(stack, workload)) {
                    System.out.printf(
                            "%n%s: %,d events, written in %.1f s%n",
                            workload, backlog.events, Run.seconds(backlog.writeTime));
                    // An embedded worker would keep Lucene's lock for as long as its graph is open.
                    correct &= compare(backlog, workload == Workload.LUCENE ? 0 : embeddedRuns);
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

    private boolean compare(Backlog backlog, int embedded) {
        Run ours = time(backlog, new Contender("daemon", "", "", Map.of(), runs));
        Map.Entry<Long, Duration> ceiling = ours.problem() == null ? backlog.ceiling() : Map.entry(0L, Duration.ZERO);
        long documents = ceiling.getKey();
        System.out.printf(
                "  %,d documents change. Elasticsearch alone takes %.1f s for them.%n",
                documents, Run.seconds(ceiling.getValue()));
        report("daemon", ours, ours, backlog.events, documents);
        boolean correct = ours.problem() == null;
        if (embedded > 0) {
            Run run = time(backlog, new Contender("embedded", null, "", Map.of(), embedded));
            report("embedded", run, ours, backlog.events, documents);
            correct &= run.problem() == null;
        }
        if (peer != null) {
            report(
                    "peer",
                    time(backlog, new Contender("peer", peer, peerHeap, peerSettings, peerRuns)),
                    ours,
                    backlog.events,
                    documents);
        }
        return correct;
    }

    private Run time(Backlog backlog, Contender contender) {
        List<Run> all = Stream.generate(() -> backlog.drain(contender, Duration.ofSeconds(limit)))
                .limit(contender.runs())
                .toList();
        System.out.printf("  %s took %s s%n", contender.name(), Lists.transform(all, run -> Run.seconds(run.time())));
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
