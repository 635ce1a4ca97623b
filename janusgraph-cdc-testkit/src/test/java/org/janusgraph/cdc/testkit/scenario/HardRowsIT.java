package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.tinkerpop.gremlin.structure.Property;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.JanusGraphVertexProperty;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Rows that are too large, or too full of tombstones, for an ordinary page of a scan. */
class HardRowsIT extends Scenario {

    private static ScanOptions atOnce() {
        return new ScanOptions().settleTime(Duration.ZERO);
    }

    private String graphFile() {
        return fixture.writeGraphProperties(Mode.CDC_OFF, Map.of()).toString();
    }

    @Test
    @Tag("slow")
    void droppedVertexWith200000EdgesLeavesNoDocumentAndNoFailure() {
        openWithSchema(Mode.CDC_ONLY);
        Object hub = addVertex("name", "Hub");
        Object spoke = addVertex("name", "Spoke");
        for (int batch = 0; batch < 20; batch++) {
            Vertex target = graph.vertices(spoke).next();
            change(hub, vertex -> IntStream.range(0, 10_000).forEach(n -> vertex.addEdge("met", target)));
        }
        change(hub, vertex -> vertex.addEdge("met", vertex, "weight", 1.0));
        change(spoke, vertex -> vertex.addEdge("met", vertex, "weight", 2.0));
        MixedIndexRepair tools = closeLater(MixedIndexRepair.of(graph));
        tools.backfill(atOnce());
        change(hub, Vertex::remove);

        assertThat(tools.repair(atOnce()).summary()).isEqualTo("2 expected, 2 orphaned, 2 written");
    }

    @Test
    void removedValuesOfAnUnindexedListDoNotHideTheVertex() {
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> {
            mgmt.makePropertyKey("visits")
                    .dataType(Integer.class)
                    .cardinality(Cardinality.LIST)
                    .make();
            mgmt.buildIndex("people", Vertex.class)
                    .addKey(mgmt.makePropertyKey("tags")
                            .dataType(String.class)
                            .cardinality(Cardinality.SET)
                            .make())
                    .buildMixedIndex("search");
        });
        Object ada = addVertex("tags", "kept");
        change(ada, vertex -> IntStream.range(0, 110_000).forEach(n -> vertex.property("visits", n)));
        change(ada, vertex -> vertex.properties("visits").forEachRemaining(Property::remove));

        assertThat(closeLater(MixedIndexRepair.of(graph)).repair(atOnce()).summary())
                .isEqualTo("1 expected, 1 missing, 1 written");
    }

    @Test
    @Tag("slow")
    void largeValuesFitTheLaunchersHeap() {
        graph = fixture.open(Mode.CDC_OFF, Map.of("index.search.cdc.enabled", false));
        manage(mgmt -> {
            key(mgmt, "photo", byte[].class);
            key(mgmt, "rank", Integer.class);
            mgmt.makePropertyKey("pages")
                    .dataType(String.class)
                    .cardinality(Cardinality.LIST)
                    .make();
            mgmt.makePropertyKey("tags")
                    .dataType(String.class)
                    .cardinality(Cardinality.SET)
                    .make();
        });
        IntStream.range(0, 100).forEach(n -> addVertex("photo", noise(6 << 20), "tags", "small"));
        Object book = addVertex("tags", "large");
        for (int page = 0; page < 150; page++) {
            change(book, vertex -> vertex.property("pages", Base64.getEncoder().encodeToString(noise(750_000))));
        }
        manage(mgmt -> {
            mgmt.buildIndex("books", Vertex.class)
                    .addKey(mgmt.getPropertyKey("pages"))
                    .addKey(mgmt.getPropertyKey("tags"))
                    .buildMixedIndex("search");
            // Meta-properties share their property's cell, so this one has to read every large value.
            mgmt.buildIndex("ranks", JanusGraphVertexProperty.class)
                    .addKey(mgmt.getPropertyKey("rank"))
                    .buildMixedIndex("search");
        });

        assertThat(run(1, "verify", "--settle=0", graphFile()))
                .contains("books: failed " + book, "100 expected, 100 missing, 1 failed");
    }
}
