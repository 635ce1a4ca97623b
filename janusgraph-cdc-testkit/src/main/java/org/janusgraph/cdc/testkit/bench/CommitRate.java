package org.janusgraph.cdc.testkit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;

/** How fast one thread commits the reference workload, on the stock jars and on ours. */
public final class CommitRate {
    private static final int WARM_UP = 25_000;
    private static final int ROUNDS = 16;
    private static final int PER_ROUND = 5_000;

    /** Their rounds take turns, so that the servers' warming up and compactions fall on all alike. */
    private enum Writer {
        STOCK("stock jars, synchronous", Mode.CDC_OFF),
        NO_INDEX("stock jars, with no mixed index at all", Mode.CDC_OFF),
        OFF("our jars, CDC off", Mode.CDC_OFF),
        ALONE("cdc-only, with capture paused", Mode.CDC_ONLY),
        SHARED("cdc-only, with capture on the same cores", Mode.CDC_ONLY);

        final String label;
        final Mode mode;

        Writer(String label, Mode mode) {
            this.label = label;
            this.mode = mode;
        }
    }

    private CommitRate() {}

    /** In a JVM of its own, so that it can have either set of jars. Writes as many vertices as each line says. */
    public static void main(String[] args) {
        try (JanusGraph graph = JanusGraphFactory.open(args[0])) {
            ReferenceGraph reference = new ReferenceGraph(graph).define(Boolean.parseBoolean(args[1]));
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(count -> {
                Stopwatch clock = Stopwatch.createStarted();
                System.out.println(
                        Math.round(reference.write(Integer.parseInt(count)).size() / Run.seconds(clock.elapsed())));
            });
        }
    }

    static void measure(Stack stack) {
        GraphFixture captured = stack.newGraph("probed");
        captured.open(Mode.CDC_ONLY).close();
        Map<Writer, ChildJvm> writers = Maps.toMap(List.of(Writer.values()), writer -> start(stack, writer));
        ListMultimap<Writer, Long> rates = ArrayListMultimap.create();
        for (int round = 0; round <= ROUNDS; round++) {
            for (Map.Entry<Writer, ChildJvm> each : writers.entrySet()) {
                if (each.getKey() != Writer.SHARED) {
                    stack.capture().pause();
                }
                long rate = write(each.getValue(), round == 0 ? WARM_UP : PER_ROUND);
                stack.capture().resume();
                captured.awaitCaptured();
                if (round > 0) {
                    rates.put(each.getKey(), rate);
                }
            }
        }
        writers.forEach((writer, process) -> {
            process.kill();
            System.out.printf(
                    "Commit rate, %s: %,.0f vertices/s, from rounds of %s%n",
                    writer.label, Quantiles.median().compute(rates.get(writer)), rates.get(writer));
        });
    }

    private static ChildJvm start(Stack stack, Writer writer) {
        GraphFixture fixture = stack.newGraph(writer.name());
        Path properties = fixture.writeGraphProperties(writer.mode, Map.of());
        String classpath = writer == Writer.STOCK || writer == Writer.NO_INDEX
                ? Classpaths.stockJanusGraph()
                : Classpaths.current();
        return ChildJvm.java(classpath, CommitRate.class.getName(), Path.of(properties + ".log"))
                .jvmOptions("-Xmx1g", "-Dorg.slf4j.simpleLogger.defaultLogLevel=off")
                .args(properties.toString(), Boolean.toString(writer != Writer.NO_INDEX))
                .start();
    }

    private static long write(ChildJvm writer, int vertices) {
        int printed = writer.output().length();
        writer.type(Integer.toString(vertices));
        Preconditions.checkState(
                Poll.until(
                                Duration.ofMinutes(5),
                                () -> !writer.isAlive()
                                        || writer.output().substring(printed).endsWith("\n"))
                        && writer.isAlive(),
                writer.output());
        return Long.parseLong(writer.output().substring(printed).strip());
    }
}
