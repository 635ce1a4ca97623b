package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.testkit.fault.Hold;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.schema.Mapping;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Someone deletes the Elasticsearch index under the worker. */
class DroppedIndexIT extends Scenario {
    @Test
    @Tag("core")
    void workerHoldsItsOffsetsSaysSoAndCarriesOnWithOtherIndexes() {
        openWithSchema(Mode.CDC_ONLY);
        String people = fixture.esIndex("people");
        String definition = "{\"mappings\":"
                + stack.search().request("GET", people, null).path(people).path("mappings") + "}";
        HttpFaultProxy proxy = proxy();
        ChildJvm worker = startDaemon(proxy.graphOverrides(), Map.of());
        assertIndexEqualsGraph();

        // The worst moment: after the worker's last look at the index, before its write.
        Hold bulk = proxy.hold(Request::isBulk);
        Object ada = addVertex("name", "Ada");
        bulk.awaitHeld();
        Map<TopicPartition, Long> withAda = capturedEnds();
        stack.search().request("DELETE", people, null);
        bulk.release();
        assertThat(stack.search().exists(people)).isFalse();
        awaitOutput(worker, "Holding offsets, because the search index " + people + " does not exist");

        change(ada, vertex -> vertex.addEdge("met", vertex, "weight", 1.0));
        eventually(() ->
                assertThat(stack.search().documents(fixture.esIndex("links"))).hasSize(1));
        // What a synchronous writer's request would do.
        stack.search().request("PUT", people + "/_doc/stray", "{\"name\":\"Stray\"}");
        assertOffsetsAreHeld(withAda);
        assertThat(stack.search().documents(people)).containsOnlyKeys("stray");

        stack.search().request("DELETE", people, null);
        stack.search().request("PUT", people, definition);
        assertIndexEqualsGraph();
        assertNoLetterWasEverSent();
        manage(mgmt -> assertThat(mgmt.get("index.search.cdc.repair-needed")).contains("the search index " + people));
    }

    @Test
    void workerLetsNoFieldOfAHalfMadeIndexBeGuessed() {
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> mgmt.buildIndex("people", Vertex.class)
                .addKey(key(mgmt, "name", String.class), Mapping.STRING.asParameter())
                .addKey(key(mgmt, "home.town", String.class), Mapping.STRING.asParameter())
                .buildMixedIndex("search"));
        String people = fixture.esIndex("people");
        JsonNode mappings = stack.search().request("GET", people + "/_mapping", null);
        stack.search().request("DELETE", people, null);
        stack.search().request("PUT", people, "{\"aliases\":{\"" + fixture.indexName() + "\":{}}}");
        embedWorker();

        addVertex("name", "Ada", "home.town", "London");

        assertIndexEqualsGraph();
        assertThat(stack.search().request("GET", people + "/_mapping", null)).isEqualTo(mappings);
    }

    @Test
    void daemonStartsWithoutItsIndexAndBlamesNoDocumentForABadSetting() {
        openWithSchema(Mode.CDC_ONLY);
        addVertex("name", "Ada");
        HttpFaultProxy proxy = proxy();
        proxy.refuseConnections();
        proxy.respond(Request::isBulk, 400);
        awaitOutput(startDaemon(proxy.graphOverrides(), Map.of()), "Index 'search' is unavailable");

        proxy.acceptConnections();
        eventually(
                () -> assertThat(proxy.requests()).filteredOn(Request::isBulk).hasSizeGreaterThan(4));
        proxy.reset();
        assertIndexEqualsGraph();
        assertNoLetterWasEverSent();
    }

    @Test
    void closedIndexIsAnOutageAndNotTheDocumentsFault() {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        embedWorkerBehind(proxy, Map.of());
        Hold bulk = proxy.hold(Request::isBulk);
        addVertex("name", "Ada");
        bulk.awaitHeld();
        stack.search().request("POST", fixture.esIndex("people") + "/_close", null);
        assertThat(bulk.release().body()).contains("index_closed_exception");
        assertOffsetsAreHeld(capturedEnds());

        stack.search().request("POST", fixture.esIndex("people") + "/_open", null);
        assertIndexEqualsGraph();
        assertNoLetterWasEverSent();
    }
}
