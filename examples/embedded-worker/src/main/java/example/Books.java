package example;

import java.time.Duration;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.CdcWorkerConfiguration;
import org.janusgraph.cdc.SearchBarrier;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.attribute.Text;
import org.janusgraph.core.schema.JanusGraphManagement;

/**
 * An application with the worker inside it, which reads its own write.
 *
 * <pre>
 * mvn compile dependency:copy-dependencies
 * java -cp 'target/classes:target/dependency/*' example.Books janusgraph.properties kafka:9092 cassandra.janusgraph.edgestore
 * </pre>
 */
public final class Books {
    private Books() {}

    public static void main(String[] args) {
        String brokers = args[1];
        String topic = args[2];
        try (JanusGraph graph = JanusGraphFactory.open(args[0])) {
            defineSchema(graph);
            CdcWorkerConfiguration config = CdcWorkerConfiguration.of(brokers, topic);
            try (CdcIndexUpdateWorker worker = CdcIndexUpdateWorker.start(graph, config)) {
                serve(graph);
            }
        }
    }

    private static void serve(JanusGraph graph) {
        try (SearchBarrier barrier = new SearchBarrier(graph)) {
            graph.addVertex("title", "The Sea-Wolf");
            barrier.commitAndAwait(Duration.ofSeconds(10));
            long found = graph.traversal()
                    .V()
                    .has("title", Text.textContains("sea"))
                    .count()
                    .next();
            System.out.println("Books about the sea: " + found);
        }
    }

    private static void defineSchema(JanusGraph graph) {
        JanusGraphManagement mgmt = graph.openManagement();
        if (!mgmt.containsGraphIndex("books")) {
            mgmt.buildIndex("books", Vertex.class)
                    .addKey(mgmt.makePropertyKey("title").dataType(String.class).make())
                    .buildMixedIndex("search");
        }
        mgmt.commit();
    }
}
