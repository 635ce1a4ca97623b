package org.janusgraph.cdc.testkit.workload;

import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversalSource;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;

/**
 * A main class for the stock classpath. {@code StockGraph <janusgraph.properties> [<vertex id> <label>]} removes the
 * vertex's edges of that label, if given, and counts the elements.
 */
public final class StockGraph {
    private StockGraph() {}

    public static void main(String[] args) {
        try (JanusGraph graph = JanusGraphFactory.open(args[0])) {
            GraphTraversalSource g = graph.traversal();
            if (args.length > 1) {
                g.V(Long.parseLong(args[1])).outE(args[2]).drop().iterate();
                graph.tx().commit();
            }
            System.out.println(
                    g.V().count().next() + " vertices, " + g.E().count().next() + " edges");
        }
    }
}
