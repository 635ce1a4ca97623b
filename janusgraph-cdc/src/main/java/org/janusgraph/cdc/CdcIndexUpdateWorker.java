package org.janusgraph.cdc;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.internal.wiring.KafkaKit;
import org.janusgraph.cdc.internal.wiring.Workers;
import org.janusgraph.cdc.internal.worker.Worker;
import org.janusgraph.core.JanusGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a graph's CDC-managed mixed indexes equal to the graph, on background threads.
 *
 * <pre>{@code
 * CdcWorkerConfiguration config = CdcWorkerConfiguration.of("kafka:9092", "cassandra.janusgraph.edgestore");
 * try (CdcIndexUpdateWorker worker = CdcIndexUpdateWorker.start(graph, config)) {
 *     serve(graph);
 * }
 * }</pre>
 */
public final class CdcIndexUpdateWorker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CdcIndexUpdateWorker.class);

    private final GraphConnection graph;
    private final Worker worker;

    private CdcIndexUpdateWorker(GraphConnection graph, CdcWorkerConfiguration configuration) {
        this.graph = graph;
        this.worker = Workers.start(
                graph,
                configuration.settings(),
                new KafkaKit(graph, configuration.settings(), configuration.decoder()::decode),
                configuration.meterRegistry());
        worker.supervisor().logFailure(LOG, "The CDC worker has stopped, and the index will fall behind");
    }

    /**
     * Starts a worker on the application's graph, which it never closes. Close the worker first.
     *
     * @throws CdcConfigurationException if the settings do not fit the graph
     */
    public static CdcIndexUpdateWorker start(JanusGraph graph, CdcWorkerConfiguration configuration) {
        return new CdcIndexUpdateWorker(Graphs.borrow(graph), configuration);
    }

    /** False once it is closed, or a failure has stopped it. An outage does not stop it. */
    public boolean isRunning() {
        return !ended().isDone();
    }

    /** Completes when the worker has stopped, exceptionally if a failure stopped it. */
    public CompletableFuture<Void> ended() {
        return worker.supervisor().ended();
    }

    /** Why it is not ready, such as that work is waiting and nothing moves. Empty if it is ready. */
    public Optional<String> problem() {
        return worker.problem();
    }

    /** Why events are known to be lost, by backing index. Empty if none are. */
    public Map<String, String> repairsNeeded() {
        return graph.storedSettings().repairsNeeded();
    }

    /** Returns within 10 seconds. Work that is not done by then is left for the next worker. */
    @Override
    public void close() {
        worker.supervisor().stop();
    }
}
