package org.janusgraph.cdc.testkit.bench;

import com.google.common.collect.Iterables;
import java.util.concurrent.ExecutionException;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.schema.JanusGraphIndex;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.core.schema.SchemaAction;

/** A main class for the stock classpath: JanusGraph's own REINDEX of every index, one after another. */
public final class StockReindex {
    private StockReindex() {}

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        try (JanusGraph graph = JanusGraphFactory.open(args[0])) {
            JanusGraphManagement mgmt = graph.openManagement();
            for (JanusGraphIndex index :
                    Iterables.concat(mgmt.getGraphIndexes(Vertex.class), mgmt.getGraphIndexes(Edge.class))) {
                mgmt.updateIndex(index, SchemaAction.REINDEX).get();
            }
            mgmt.commit();
        }
    }
}
