package org.janusgraph.cdc.testkit.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.schema.JanusGraphManagement;

/**
 * An application for either set of jars: {@code PhotoApplication <janusgraph.properties>}. For each number that it
 * reads, it commits that many vertices with an indexed name and 200 KB that do not compress. It ends at an empty line.
 */
public final class PhotoApplication {
    private PhotoApplication() {}

    public static void main(String[] args) throws IOException {
        try (JanusGraph graph = JanusGraphFactory.open(args[0])) {
            defineSchema(graph);
            System.out.println("Open");
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = input.readLine(); line != null && !line.isEmpty(); line = input.readLine()) {
                for (int i = 0; i < Integer.parseInt(line); i++) {
                    byte[] photo = new byte[200_000];
                    ThreadLocalRandom.current().nextBytes(photo);
                    graph.addVertex("name", "photo " + i, "photo", photo);
                    graph.tx().commit();
                }
                System.out.println("Committed " + line);
            }
        }
    }

    private static void defineSchema(JanusGraph graph) {
        JanusGraphManagement mgmt = graph.openManagement();
        if (!mgmt.containsGraphIndex("photos")) {
            mgmt.makePropertyKey("photo").dataType(byte[].class).make();
            mgmt.buildIndex("photos", Vertex.class)
                    .addKey(mgmt.makePropertyKey("name").dataType(String.class).make())
                    .buildMixedIndex("search");
        }
        mgmt.commit();
    }
}
