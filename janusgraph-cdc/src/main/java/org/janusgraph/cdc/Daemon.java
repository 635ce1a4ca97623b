package org.janusgraph.cdc;

import java.util.function.Function;
import java.util.function.Supplier;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.graph.GraphReplacedException;
import org.janusgraph.cdc.internal.runtime.Completions;
import org.janusgraph.cdc.internal.runtime.TaskSupervisor;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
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
        private final Function<GraphConnection, TaskSupervisor> start;

        Job(Supplier<GraphConnection> open, Function<GraphConnection, TaskSupervisor> start) {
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
        TaskSupervisor supervisor = job.start.apply(graph);
        Thread hook = new Thread(() -> stop(supervisor), "cdc-shutdown");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            Completions.join(supervisor.ended());
            return true;
        } catch (GraphReplacedException e) {
            LOG.warn(e.getMessage());
            Runtime.getRuntime().removeShutdownHook(hook);
            graph.close();
            return false;
        }
    }

    private static void stop(TaskSupervisor supervisor) {
        supervisor.stop();
        // Left to itself the JVM reports a signal as a failure, and supervisors believe it.
        Runtime.getRuntime().halt(supervisor.ended().isCompletedExceptionally() ? FAILED : 0);
    }
}
