package org.janusgraph.cdc.testkit.conformance;

import java.time.Duration;
import org.apache.tinkerpop.gremlin.process.traversal.TraversalStrategies;
import org.janusgraph.cdc.SearchBarrier;
import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.janusgraph.graphdb.configuration.builder.GraphDatabaseConfigurationBuilder;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.transaction.StandardJanusGraphTx;

/** A graph whose every commit is followed by the read-your-write call. */
@SuppressWarnings({"unchecked", "rawtypes"}) // JanusGraph implements TinkerPop's interfaces with raw types.
final class AwaitingGraph extends StandardJanusGraph {
    static {
        // TinkerPop keeps them by the graph's exact class.
        TraversalStrategies.GlobalCache.registerStrategies(
                AwaitingGraph.class, TraversalStrategies.GlobalCache.getStrategies(StandardJanusGraph.class));
    }

    private final SearchBarrier barrier = new SearchBarrier(this);

    private AwaitingGraph(WriteConfiguration settings) {
        super(new GraphDatabaseConfigurationBuilder().build(settings));
    }

    static StandardJanusGraph open(WriteConfiguration settings) {
        return new AwaitingGraph(settings);
    }

    /** Each commit ends here, by whichever method the suite made it. */
    @Override
    public void closeTransaction(StandardJanusGraphTx tx) {
        super.closeTransaction(tx);
        // The constructor's own transactions end before there is a barrier.
        if (barrier != null) {
            barrier.await(tx, Duration.ofSeconds(30));
        }
    }

    @Override
    public synchronized void close() {
        super.close();
        barrier.close();
    }
}
