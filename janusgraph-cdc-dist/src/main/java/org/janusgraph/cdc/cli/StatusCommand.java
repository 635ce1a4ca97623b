package org.janusgraph.cdc.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.google.common.base.Strings;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.inspect.Status;
import org.janusgraph.cdc.inspect.StatusReader;
import org.janusgraph.cdc.inspect.WorkerSetup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Shows workers, lag, indexes, dead letters and the last sweep. Exits with 1 on a problem.")
final class StatusCommand extends WorkerFile {
    private static final Duration WATCH_EVERY = Duration.ofSeconds(2);

    @Option(names = "--json", description = "Print one line of JSON.")
    private boolean json;

    @Option(names = "--watch", description = "Print it again every 2 seconds, through outages too.")
    private boolean watch;

    @Override
    public Integer call() {
        try (StatusReader reader = new StatusReader(WorkerSetup.load(properties))) {
            while (watch && !System.out.checkError()) {
                try {
                    print(reader.read());
                } catch (OutageException e) {
                    System.err.println("janusgraph-cdc: " + e.server() + " is unavailable: " + e.getMessage());
                }
                Uninterruptibles.sleepUninterruptibly(WATCH_EVERY);
            }
            Status status = reader.read();
            print(status);
            return status.problems().isEmpty() ? JanusGraphCdc.FINE : JanusGraphCdc.FOUND_PROBLEM;
        }
    }

    private void print(Status status) {
        System.out.println(
                json
                        ? new ObjectMapper()
                                .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                                .valueToTree(status)
                        : text(status) + (watch ? "\n" : ""));
    }

    private static String text(Status status) {
        StringJoiner lines = new StringJoiner("\n");
        BiConsumer<String, Object> line =
                (label, value) -> lines.add(Strings.padEnd(label, 14, ' ') + JanusGraphCdc.printable(value.toString()));
        line.accept("graph", status.keyspace() + ", group " + status.group());
        status.workers()
                .forEach(worker -> line.accept(
                        "worker", worker.host() + " " + worker.clientId() + ", partitions " + worker.partitions()));
        line.accept(
                "lag",
                String.format(
                        Locale.ROOT,
                        "%,d events, %s",
                        status.lagEvents(),
                        status.lagSeconds() == null
                                ? "time unknown"
                                : String.format(Locale.ROOT, "%.1f s", status.lagSeconds())));
        status.indexes()
                .forEach(index -> line.accept(
                        "index",
                        String.format(
                                Locale.ROOT,
                                "%s: %s documents, %,d dead letters, %s",
                                index.name(),
                                index.documents() == null ? "?" : String.format(Locale.ROOT, "%,d", index.documents()),
                                index.deadLetters(),
                                index.state())));
        line.accept("dead letters", status.deadLetters());
        line.accept("last sweep", Objects.requireNonNullElse(status.lastSweep(), "none has finished yet"));
        status.problems().forEach(problem -> line.accept("PROBLEM", problem));
        return lines.toString();
    }
}
