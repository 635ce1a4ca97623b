package org.janusgraph.cdc.testkit.demo;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.janusgraph.cdc.testkit.oracle.Difference;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Commands;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.janusgraph.cdc.testkit.stack.ScratchFolder;
import org.janusgraph.cdc.testkit.stack.Stack;

/** {@code bin/demo}: one outage, two graphs. Exits with 0 only if each index ends equal to its graph. */
public final class Demo {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Stopwatch clock = Stopwatch.createStarted();

    private Demo() {}

    public static void main(String[] args) throws Exception {
        boolean keep = List.of(args).equals(List.of("--keep"));
        if (args.length > 0 && !keep) {
            System.err.println("Usage: bin/demo [--keep]");
            System.exit(2);
        }
        Demo demo = new Demo();
        demo.step("Starting Cassandra, capture, Kafka and Elasticsearch on loopback");
        boolean equal;
        try (ScratchFolder folder = new ScratchFolder("janusgraph-cdc-demo");
                Stack stack = Stack.start(folder.path())) {
            equal = demo.run(stack, keep);
        }
        System.exit(equal ? 0 : 1);
    }

    private boolean run(Stack stack, boolean keep) throws Exception {
        GraphFixture cdc = stack.newGraph("library");
        GraphFixture plain = stack.newGraph("stock");
        Path graphFile = Files.move(
                cdc.writeGraphProperties(Mode.CDC_ONLY, Map.of()),
                stack.workDir().resolve("janusgraph.properties"));
        Path workerFile = Files.move(
                cdc.writeWorkerProperties(Mode.CDC_ONLY, Map.of(), Map.of("cdc.graph-config", "janusgraph.properties")),
                stack.workDir().resolve("cdc.properties"));
        Path log = stack.workDir().resolve("worker.log");

        step("Loading three books into two graphs: one in cdc-only mode with a worker, one on stock JanusGraph");
        try (Library ours = new Library(graphFile.toString());
                StockLibrary stock = new StockLibrary(plain.writeGraphProperties(Mode.CDC_OFF, Map.of()));
                ChildJvm worker = Commands.janusgraphCdc(log, "run", workerFile.toString())
                        .start()) {
            ours.accept(Library.LOAD);
            stock.run(Library.LOAD);
            showSearch(cdc, ours, stock);

            step("Stopping Elasticsearch");
            stack.elasticsearch().stop();
            step("Committing to both: adding 'Toilers of the Sea', renaming 'The Sea-Wolf' to 'Wolf Larsen'");
            ours.accept(Library.CHANGE);
            stock.run(Library.CHANGE);
            System.out.println("         Both commits report success.");

            step("Starting Elasticsearch again");
            stack.elasticsearch().start();
            showSearch(cdc, ours, stock);

            showFeed(cdc);

            step("Comparing every document with the graph");
            boolean equal = compare("CDC:  ", cdc, Mode.CDC_ONLY);
            Path stockFile = plain.writeGraphProperties(Mode.CDC_OFF, Map.of());
            for (String command : List.of("verify", "repair")) {
                step("janusgraph-cdc " + command + ", on the stock graph");
                Path output = stack.workDir().resolve(command + ".log");
                try (ChildJvm tool = Commands.janusgraphCdc(output, command, stockFile.toString())
                        .start()) {
                    tool.awaitExit(PATIENCE);
                    tool.output()
                            .lines()
                            .filter(line -> !line.contains("a second"))
                            .forEach(line -> System.out.println("         " + line));
                }
            }
            equal &= compare("stock:", plain, Mode.CDC_OFF);
            if (keep) {
                step("The stack and the worker (process " + worker.pid() + ") stay up until you press Ctrl-C");
                System.out.printf(
                        "         Graph:   %s%n         Worker:  %s%n         Its log: %s%n",
                        graphFile, workerFile, log);
                System.out.printf(
                        "         Search:  curl '127.0.0.1:%d/%s/_search?pretty'%n",
                        stack.elasticsearch().port(), cdc.esIndex("books"));
                new CountDownLatch(1).await();
            }
            step("Cleaning up");
            return equal;
        }
    }

    private void showSearch(GraphFixture cdc, Library ours, StockLibrary stock) {
        cdc.awaitConsumed(PATIENCE);
        cdc.stack().search().request("POST", "/_refresh", null);
        step("g.V().has('title', textContains('sea')).values('title')");
        System.out.println("         CDC:   " + ours.apply("sea"));
        System.out.println("         stock: " + stock.search("sea"));
    }

    private void showFeed(GraphFixture cdc) {
        step("janusgraph-cdc feed, for the key 'title'");
        Path file = cdc.writeWorkerProperties(
                Mode.CDC_ONLY, Map.of(), Map.of("cdc.feed.file", "-", "cdc.feed.keys", "title"));
        try (ChildJvm feed = Commands.janusgraphCdc(Path.of(file + ".log"), "feed", file.toString())
                .start()) {
            Supplier<List<String>> titles = () -> feed.output()
                    .lines()
                    .filter(line -> line.contains("\"property\""))
                    .toList();
            Preconditions.checkState(Poll.until(PATIENCE, () -> titles.get().size() >= 5), "The feed lacks a title");
            // They begin with their commit's time.
            titles.get().stream().sorted().skip(2).forEach(line -> System.out.println("         " + line));
        }
    }

    private static boolean compare(String name, GraphFixture fixture, Mode mode) {
        List<Difference> differences = Oracle.differences(fixture.open(mode), fixture);
        System.out.println("         " + name
                + (differences.isEmpty()
                        ? " the index equals the graph"
                        : " " + differences.size() + " documents are wrong"));
        differences.forEach(difference -> System.out.println("           " + difference));
        return differences.isEmpty();
    }

    private void step(String text) {
        System.out.printf("[%4d s] %s%n", clock.elapsed().toSeconds(), text);
    }
}
