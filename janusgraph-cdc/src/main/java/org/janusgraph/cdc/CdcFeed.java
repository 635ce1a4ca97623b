package org.janusgraph.cdc;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.feed.FeedEvent;
import org.janusgraph.cdc.internal.feed.FeedOutput;
import org.janusgraph.cdc.internal.runtime.TaskSupervisor;
import org.janusgraph.cdc.internal.wiring.Feeds;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.core.JanusGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a graph's changes as readable events, at least once each, in a consumer group of its own.
 *
 * <pre>{@code
 * try (CdcFeed feed = CdcFeed.start(graph, config, event -> cache.invalidate(event.key()))) {
 *     serve(graph);
 * }
 * }</pre>
 */
public final class CdcFeed implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CdcFeed.class);

    private final TaskSupervisor supervisor;

    private CdcFeed(JanusGraph graph, CdcWorkerConfiguration configuration, Supplier<FeedOutput> output) {
        supervisor =
                Feeds.start(Graphs.borrow(graph), configuration.settings(), configuration.decoder()::decode, output);
        supervisor.logFailure(LOG, "The change feed has stopped");
    }

    /**
     * Calls back on one thread. If the callback throws, the feed stops, and the next one gets that event again.
     *
     * @throws CdcConfigurationException if the settings do not fit the graph
     */
    public static CdcFeed start(JanusGraph graph, CdcWorkerConfiguration configuration, Consumer<FeedEvent> callback) {
        return new CdcFeed(graph, configuration, () -> events -> events.forEach(callback));
    }

    /** Writes to the topic or file that the settings name. */
    public static CdcFeed start(JanusGraph graph, CdcWorkerConfiguration configuration) {
        return new CdcFeed(graph, configuration, configuration::openFeedOutput);
    }

    /** Runs as the JVM's one job, and returns the code that the JVM must then exit with. */
    public static int run(Path properties) {
        return Daemon.run(() -> {
            CdcWorkerConfiguration configuration = CdcWorkerConfiguration.load(properties);
            return new Daemon.Job(
                    () -> Graphs.openExisting(configuration.graphConfig()),
                    graph -> Feeds.start(
                            graph,
                            configuration.settings(),
                            configuration.decoder()::decode,
                            configuration::openFeedOutput));
        });
    }

    /** Completes when the feed has stopped, exceptionally if a failure stopped it. */
    public CompletableFuture<Void> ended() {
        return supervisor.ended();
    }

    /** Returns within 10 seconds. */
    @Override
    public void close() {
        supervisor.stop();
    }
}
