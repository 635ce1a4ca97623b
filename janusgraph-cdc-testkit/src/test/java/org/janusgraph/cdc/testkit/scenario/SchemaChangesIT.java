package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcElementChange;
import org.janusgraph.cdc.MixedIndexUpdateApplier;
import org.janusgraph.cdc.testkit.fault.Hold;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.schema.SchemaAction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The schema changes under a running worker. */
class SchemaChangesIT extends Scenario {
    @Test
    @Tag("core")
    void newIndexAndNewKeyAreUsedAtOnce() {
        openWithSchema(Mode.CDC_ONLY);
        embedWorker(fixture.open(Mode.CDC_OFF), Map.of());
        Object ada = addVertex("name", "Ada");
        assertIndexEqualsGraph();

        manage(mgmt -> mgmt.buildIndex("places", Vertex.class)
                .addKey(key(mgmt, "city", String.class))
                .buildMixedIndex("search"));
        change(ada, vertex -> vertex.property("city", "London"));
        manage(mgmt -> mgmt.addIndexKey(mgmt.getGraphIndex("people"), key(mgmt, "title", String.class)));
        change(ada, vertex -> vertex.property("title", "Countess"));

        assertIndexEqualsGraph();
        assertThat(document("places", ada).path("city").asText()).isEqualTo("London");
        assertThat(document("people", ada).path("title").asText()).isEqualTo("Countess");
    }

    @Test
    @Tag("core")
    void writeBuiltForTheOldSchemaDoesNotEraseANewField() {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        Object ada = addVertex("name", "Ada");
        MixedIndexUpdateApplier slow =
                closeLater(new MixedIndexUpdateApplier(fixture.open(Mode.CDC_OFF, proxy.graphOverrides())));
        Hold fence = proxy.hold(request -> request.path().contains("_mget") || request.isBulk());
        CompletableFuture<?> applied = CompletableFuture.runAsync(() -> slow.apply(List.of(CdcElementChange.of(ada))));
        fence.awaitHeld();

        manage(mgmt -> mgmt.addIndexKey(mgmt.getGraphIndex("people"), key(mgmt, "title", String.class)));
        change(ada, vertex -> vertex.property("title", "Countess"));
        embedWorker();
        assertIndexEqualsGraph();

        fence.release();
        applied.join();
        assertIndexEqualsGraph();
    }

    @Test
    void disabledFieldsAndDroppedIndexesAreLeftAlone() {
        openWithSchema(Mode.CDC_ONLY);
        embedWorker();
        Object ada = addVertex("name", "Ada");
        assertIndexEqualsGraph();

        update("people", SchemaAction.DISABLE_INDEX);
        change(ada, vertex -> vertex.property("name", "Augusta"));
        fixture.awaitConsumed(PATIENCE);
        assertThat(document("people", ada).path("name").asText()).isEqualTo("Ada");

        manage(mgmt -> mgmt.addIndexKey(mgmt.getGraphIndex("people"), key(mgmt, "title", String.class)));
        change(ada, vertex -> vertex.property("title", "Countess"));
        assertIndexEqualsGraph();
        assertThat(document("people", ada).fieldNames()).toIterable().containsExactly("title");

        List.of(SchemaAction.DISABLE_INDEX, SchemaAction.DISCARD_INDEX, SchemaAction.DROP_INDEX)
                .forEach(action -> update("people", action));
        change(ada, vertex -> {
            vertex.property("title", "Lady");
            vertex.addEdge("met", vertex, "weight", 1.0);
        });
        assertIndexEqualsGraph();
        assertThat(stack.search().exists(fixture.esIndex("people"))).isFalse();
        assertThat(deadLetters()).isEmpty();
    }

    private void update(String index, SchemaAction action) {
        manage(mgmt ->
                assertThat(mgmt.updateIndex(mgmt.getGraphIndex(index), action)).isNotNull());
    }
}
