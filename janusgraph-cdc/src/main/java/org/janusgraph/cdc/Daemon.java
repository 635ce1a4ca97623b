package org.janusgraph.cdc;

import java.util.function.Supplier;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.Completions;
import org.janusgraph.cdc.failure.Crew;
import org.janusgraph.cdc.failure.OutageException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a worker or a feed as the JVM's one job. */
final class Daemon {
    static final int FAILED = 2;

    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    private Daemon() {}

    /** Returns the exit code once it has stopped. It takes charge of the JVM's shutdown. */
    static int run(Supplier<Crew> start) {
        try {
            Crew crew = start.get();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(crew), "cdc-shutdown"));
            Completions.join(crew.ended());
            return 0;
        } catch (CdcConfigurationException | OutageException e) {
            System.err.println("janusgraph-cdc: " + e.getMessage());
        } catch (RuntimeException | Error e) {
            LOG.error("Stopped by a failure", e);
        }
        return FAILED;
    }

    private static void stop(Crew crew) {
        crew.stop();
        // Left to itself the JVM reports a signal as a failure, and supervisors believe it.
        Runtime.getRuntime().halt(crew.ended().isCompletedExceptionally() ? FAILED : 0);
    }
}
