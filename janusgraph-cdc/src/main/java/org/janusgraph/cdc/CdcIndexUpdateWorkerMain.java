package org.janusgraph.cdc;

import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.janusgraph.cdc.common.MonitorServer;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.internal.wiring.KafkaKit;
import org.janusgraph.cdc.internal.wiring.Workers;
import org.janusgraph.cdc.internal.worker.Worker;
import org.jspecify.annotations.Nullable;

/** The daemon. It exits with 0 when it was told to stop, and with 2 when it cannot do its job. */
public final class CdcIndexUpdateWorkerMain {
    private CdcIndexUpdateWorkerMain() {}

    public static void main(String[] args) {
        if (args.length != 1) {
            System.err.println("Usage: CdcIndexUpdateWorkerMain <cdc.properties>");
            System.exit(Daemon.FAILED);
        }
        System.exit(run(Path.of(args[0])));
    }

    /** Runs until the worker stops, and returns the code that the JVM must then exit with. */
    public static int run(Path properties) {
        return Daemon.run(() -> prepare(CdcWorkerConfiguration.load(properties)));
    }

    private static Daemon.Job prepare(CdcWorkerConfiguration configuration) {
        WorkerSettings settings = configuration.settings();
        AtomicReference<@Nullable Worker> started = new AtomicReference<>();
        MeterRegistry registry = configuration.meterRegistry();
        if (settings.has(WorkerSettings.HTTP_PORT)) {
            MonitorServer http = new MonitorServer(
                    settings.text(WorkerSettings.HTTP_HOST),
                    settings.number(WorkerSettings.HTTP_PORT),
                    WorkerSettings.HTTP_HOST + " and " + WorkerSettings.HTTP_PORT);
            // A restart cures no outage, so only a worker that has stopped fails this one.
            http.probe(
                    "/live",
                    () -> Optional.ofNullable(started.get())
                            .filter(worker -> worker.supervisor().ended().isDone())
                            .flatMap(Worker::problem));
            http.probe(
                    "/ready",
                    () -> Optional.ofNullable(started.get())
                            .map(Worker::problem)
                            .orElse(Optional.of("Starting")));
            registry = http.registry();
        }
        MeterRegistry meters = registry;
        return new Daemon.Job(
                () -> {
                    started.set(null);
                    return Graphs.open(configuration.graphConfig());
                },
                graph -> {
                    graph.requireSharableIndexes();
                    Worker worker = Workers.start(
                            graph, settings, new KafkaKit(graph, settings, configuration.decoder()::decode), meters);
                    started.set(worker);
                    return worker.supervisor();
                });
    }
}
