package org.janusgraph.cdc.testkit.workload;

import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversalSource;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;

/** A main class for the stock classpath: {@code StockGraph <janusgraph.properties>} counts the elements. */
public final class StockGraph {
    private StockGraph() {}

    public static void main(String[] args) {
        try (JanusGraph graph = JanusGraphFactory.open(args[0])) {
            GraphTraversalSource g = graph.traversal();
            System.out.println(
                    g.V().count().next() + " vertices, " + g.E().count().next() + " edges");
        }
    }
}
