package org.janusgraph.cdc.patch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphConfigurationException;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.JanusGraphVertexProperty;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.SchemaViolationException;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexModeTest {
    @TempDir
    Path dir;

    private JanusGraphFactory.Builder twoBackingIndexes() {
        return JanusGraphFactory.build()
                .set("storage.backend", "inmemory")
                .set("index.a.backend", "lucene")
                .set("index.a.directory", dir.resolve("a").toString())
                .set("index.b.backend", "lucene")
                .set("index.b.directory", dir.resolve("b").toString());
    }

    @Test
    void cdcOnlySkipsItsOwnBackingIndexAndNothingElse() {
        try (JanusGraph graph = twoBackingIndexes()
                .set("index.a.cdc.enabled", true)
                .set("index.a.cdc.synchronous", false)
                .open()) {
            populate(graph);

            assertThat(hits(graph, "a")).containsExactly(0L, 0L, 0L);
            assertThat(hits(graph, "b")).containsExactly(1L, 1L, 1L);
            assertThat(graph.traversal().V().has("code", 7).toList()).hasSize(1);
            assertThatThrownBy(() -> graph.addVertex("code", 7)).isInstanceOf(SchemaViolationException.class);
        }
    }

    @Test
    void dualModeStillWritesTheIndexAndTellsTheWorker() {
        try (JanusGraph graph =
                twoBackingIndexes().set("index.a.cdc.enabled", true).open()) {
            populate(graph);

            assertThat(hits(graph, "a")).containsExactly(1L, 1L, 1L);
            JanusGraphManagement mgmt = graph.openManagement();
            assertThat(mgmt.get("index.a.cdc.managed")).isEqualTo("true");
            assertThat(mgmt.get("index.b.cdc.managed")).isEqualTo("false");
        }
    }

    @Test
    void skippingWithoutCdcIsRefused() {
        assertThatThrownBy(() -> twoBackingIndexes()
                        .set("index.a.cdc.synchronous", false)
                        .open())
                .isInstanceOf(JanusGraphConfigurationException.class)
                .hasMessageContaining("Set index.a.cdc.enabled=true, or index.a.cdc.synchronous=true");
    }

    private static void populate(JanusGraph graph) {
        JanusGraphManagement mgmt = graph.openManagement();
        PropertyKey name = mgmt.makePropertyKey("name").dataType(String.class).make();
        mgmt.buildIndex("byCode", Vertex.class)
                .addKey(mgmt.makePropertyKey("code").dataType(Integer.class).make())
                .unique()
                .buildCompositeIndex();
        for (String backing : List.of("a", "b")) {
            mgmt.buildIndex(backing + "V", Vertex.class).addKey(name).buildMixedIndex(backing);
            mgmt.buildIndex(backing + "E", Edge.class).addKey(name).buildMixedIndex(backing);
            mgmt.buildIndex(backing + "P", JanusGraphVertexProperty.class)
                    .addKey(name)
                    .buildMixedIndex(backing);
        }
        mgmt.commit();
        Vertex vertex = graph.addVertex("name", "x");
        vertex.property("code", 7, "name", "x");
        vertex.addEdge("self", vertex, "name", "x");
        graph.tx().commit();
    }

    private static List<Long> hits(JanusGraph graph, String backing) {
        return List.of(
                graph.indexQuery(backing + "V", "v.name:x").vertexTotals(),
                graph.indexQuery(backing + "E", "e.name:x").edgeTotals(),
                graph.indexQuery(backing + "P", "p.name:x").propertyTotals());
    }
}
