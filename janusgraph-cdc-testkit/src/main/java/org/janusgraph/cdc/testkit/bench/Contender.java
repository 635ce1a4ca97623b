package org.janusgraph.cdc.testkit.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.CdcIndexUpdateWorkerMain;
import org.janusgraph.cdc.CdcWorkerConfiguration;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Commands;
import org.janusgraph.core.JanusGraph;
import org.jspecify.annotations.Nullable;

/**
 * A worker to time.
 *
 * @param classpath holds {@code CdcIndexUpdateWorkerMain}; empty for our daemon, and null for our worker embedded here
 */
record Contender(@Nullable String classpath, String heap, Map<String, String> settings, int processes) {
    /** A started worker. */
    interface Running extends AutoCloseable {
        boolean isAlive();

        Duration cpuTime();

        String output();

        @Override
        void close();
    }

    Running start(JanusGraph graph, Path properties) {
        return classpath == null ? embed(graph, properties) : launch(classpath, properties);
    }

    private Running launch(String jars, Path properties) {
        Path log = Path.of(properties + ".log");
        // Ours starts as its users start it, with its launcher's JVM options.
        ChildJvm.Builder command = jars.isEmpty()
                ? Commands.janusgraphCdc(log, "run", properties.toString())
                : ChildJvm.java(jars, CdcIndexUpdateWorkerMain.class.getName(), log)
                        .jvmOptions("-Xmx" + heap)
                        .args(properties.toString());
        return running(Stream.generate(command::start).limit(processes).toList());
    }

    /** They share one log. */
    static Running running(List<ChildJvm> processes) {
        return new Running() {
            @Override
            public boolean isAlive() {
                return processes.stream().allMatch(ChildJvm::isAlive);
            }

            @Override
            public Duration cpuTime() {
                return processes.stream().map(ChildJvm::cpuTime).reduce(Duration.ZERO, Duration::plus);
            }

            @Override
            public String output() {
                return processes.get(0).output();
            }

            @Override
            public void close() {
                processes.forEach(ChildJvm::kill);
            }
        };
    }

    private static Running embed(JanusGraph graph, Path properties) {
        Duration before = ownCpuTime();
        CdcIndexUpdateWorker worker = CdcIndexUpdateWorker.start(graph, CdcWorkerConfiguration.load(properties));
        return new Running() {
            @Override
            public boolean isAlive() {
                return worker.isRunning();
            }

            @Override
            public Duration cpuTime() {
                return ownCpuTime().minus(before);
            }

            @Override
            public String output() {
                return worker.ended().toString();
            }

            @Override
            public void close() {
                worker.close();
            }
        };
    }

    private static Duration ownCpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
