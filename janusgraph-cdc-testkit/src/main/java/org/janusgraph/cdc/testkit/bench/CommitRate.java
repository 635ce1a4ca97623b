package org.janusgraph.cdc.testkit.bench;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;

/** How fast one thread commits the reference workload, on the stock jars and on ours. */
public final class CommitRate {
    private static final int WARM_UP = 15_000;
    private static final int ROUNDS = 5;
    private static final int PER_ROUND = 5_000;

    private CommitRate() {}

    /** In a JVM of its own, so that it can have either set of jars. Prints the median round's vertices per second. */
    public static void main(String[] args) {
        try (JanusGraph graph = JanusGraphFactory.open(args[0])) {
            ReferenceGraph reference = new ReferenceGraph(graph).define();
            reference.write(WARM_UP);
            List<Long> rates = new ArrayList<>();
            for (int i = 0; i < ROUNDS; i++) {
                Stopwatch clock = Stopwatch.createStarted();
                rates.add(Math.round(reference.write(PER_ROUND).size() / Run.seconds(clock.elapsed())));
            }
            System.out.printf(
                    "%,.0f vertices/s, from rounds of %s%n", Quantiles.median().compute(rates), rates);
        }
    }

    static void measure(Stack stack) {
        run(
                "stock jars, synchronous",
                stack.newGraphWithoutCapture("stock"),
                Classpaths.stockJanusGraph(),
                Mode.CDC_OFF);
        run("our jars, CDC off", stack.newGraphWithoutCapture("off"), Classpaths.current(), Mode.CDC_OFF);
        GraphFixture captured = stack.newGraph("captured");
        run("cdc-only, with Debezium on the same cores", captured, Classpaths.current(), Mode.CDC_ONLY);
        captured.awaitCaptured();
        GraphFixture alone = stack.newGraph("alone");
        stack.capture().pause();
        run("cdc-only, with Debezium paused", alone, Classpaths.current(), Mode.CDC_ONLY);
        stack.capture().resume();
        alone.awaitCaptured();
    }

    private static void run(String name, GraphFixture fixture, String classpath, Mode mode) {
        Path properties = fixture.writeGraphProperties(mode, Map.of());
        try (ChildJvm writer = ChildJvm.java(classpath, CommitRate.class.getName(), Path.of(properties + ".log"))
                .jvmOptions("-Dorg.slf4j.simpleLogger.defaultLogLevel=off")
                .args(properties.toString())
                .start()) {
            Preconditions.checkState(writer.awaitExit(Duration.ofMinutes(5)) == 0, writer.output());
            System.out.print("Commit rate, " + name + ": " + writer.output());
        }
    }
}
