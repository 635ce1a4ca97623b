package org.janusgraph.cdc;

import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.janusgraph.cdc.common.MonitorServer;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.worker.Worker;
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
        if (settings.has(Setting.HTTP_PORT)) {
            MonitorServer http = new MonitorServer(
                    settings.text(Setting.HTTP_HOST),
                    settings.number(Setting.HTTP_PORT),
                    Setting.HTTP_HOST.key() + " and " + Setting.HTTP_PORT.key());
            // A restart cures no outage, so only a worker that has stopped fails this one.
            http.probe(
                    "/live",
                    () -> Optional.ofNullable(started.get())
                            .filter(worker -> worker.crew().ended().isDone())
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
                    return GraphConnection.open(configuration.graphConfig());
                },
                graph -> {
                    graph.requireSharableIndexes();
                    Worker worker = Worker.start(graph, settings, configuration.decoder(), meters);
                    started.set(worker);
                    return worker.crew();
                });
    }
}
