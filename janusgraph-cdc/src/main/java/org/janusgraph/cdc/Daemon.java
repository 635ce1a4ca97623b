package org.janusgraph.cdc;

import java.util.function.Function;
import java.util.function.Supplier;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.Completions;
import org.janusgraph.cdc.failure.Crew;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.graph.GraphReplacedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a worker or a feed as the JVM's one job. */
final class Daemon {
    static final int FAILED = 2;

    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    private Daemon() {}

    /** The work of a daemon, which begins again if its graph is replaced. */
    static final class Job {
        private final Supplier<GraphConnection> open;
        private final Function<GraphConnection, Crew> start;

        Job(Supplier<GraphConnection> open, Function<GraphConnection, Crew> start) {
            this.open = open;
            this.start = start;
        }
    }

    /** Returns the exit code once it has stopped. It takes charge of the JVM's shutdown. */
    static int run(Supplier<Job> prepare) {
        try {
            Job job = prepare.get();
            while (!runOnce(job)) {
                LOG.info("Opening the graph again");
            }
            return 0;
        } catch (CdcConfigurationException | OutageException e) {
            System.err.println("janusgraph-cdc: " + e.getMessage());
        } catch (RuntimeException | Error e) {
            LOG.error("Stopped by a failure", e);
        }
        return FAILED;
    }

    /** Returns false if the graph was replaced by one with other settings. */
    private static boolean runOnce(Job job) {
        GraphConnection graph = job.open.get();
        Crew crew = job.start.apply(graph);
        Thread hook = new Thread(() -> stop(crew), "cdc-shutdown");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            Completions.join(crew.ended());
            return true;
        } catch (GraphReplacedException e) {
            LOG.warn(e.getMessage());
            Runtime.getRuntime().removeShutdownHook(hook);
            graph.close();
            return false;
        }
    }

    private static void stop(Crew crew) {
        crew.stop();
        // Left to itself the JVM reports a signal as a failure, and supervisors believe it.
        Runtime.getRuntime().halt(crew.ended().isCompletedExceptionally() ? FAILED : 0);
    }
}
