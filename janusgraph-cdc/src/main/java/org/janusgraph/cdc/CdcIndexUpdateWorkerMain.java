package org.janusgraph.cdc;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import org.janusgraph.cdc.config.CdcConfigurationException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.worker.Worker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The daemon. It exits with 0 when it was told to stop, and with 2 when it cannot do its job. */
public final class CdcIndexUpdateWorkerMain {
    private static final Logger LOG = LoggerFactory.getLogger(CdcIndexUpdateWorkerMain.class);
    private static final int FAILED = 2;

    private CdcIndexUpdateWorkerMain() {}

    public static void main(String[] args) {
        if (args.length != 1) {
            System.err.println("Usage: CdcIndexUpdateWorkerMain <cdc.properties>");
            System.exit(FAILED);
        }
        System.exit(run(Path.of(args[0])));
    }

    /** Runs until the worker stops, and returns the exit code. It takes charge of the JVM's shutdown. */
    public static int run(Path properties) {
        try {
            CdcWorkerConfiguration configuration = CdcWorkerConfiguration.load(properties);
            try (GraphConnection graph = GraphConnection.open(configuration.graphConfig())) {
                graph.requireSharableIndexes();
                Worker worker = Worker.start(graph, configuration.settings(), configuration.decoder());
                Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(worker), "cdc-shutdown"));
                worker.ended().join();
                return 0;
            }
        } catch (RuntimeException e) {
            Throwable cause = e instanceof CompletionException ? requireNonNull(e.getCause()) : e;
            if (cause instanceof CdcConfigurationException || cause instanceof OutageException) {
                System.err.println("janusgraph-cdc: " + cause.getMessage());
            } else {
                LOG.error("The worker died", cause);
            }
            return FAILED;
        }
    }

    private static void stop(Worker worker) {
        worker.stop();
        // Left to itself the JVM reports a signal as a failure, and supervisors believe it.
        Runtime.getRuntime().halt(worker.ended().isCompletedExceptionally() ? FAILED : 0);
    }
}
