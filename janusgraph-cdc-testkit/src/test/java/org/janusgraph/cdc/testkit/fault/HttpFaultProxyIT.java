package org.janusgraph.cdc.testkit.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Elasticsearch;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.SharedStack;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.JanusGraph;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedStack.class)
class HttpFaultProxyIT {
    private GraphFixture fixture;
    private HttpFaultProxy proxy;
    private Elasticsearch direct;
    private Elasticsearch proxied;
    private String index;

    @BeforeEach
    void startProxy(Stack stack) {
        fixture = stack.newGraph("proxy");
        proxy = HttpFaultProxy.start(stack.elasticsearch().port());
        direct = stack.search();
        proxied = new Elasticsearch(proxy.port());
        index = fixture.esIndex("scratch");
    }

    @AfterEach
    void stopProxy() {
        proxy.close();
        fixture.close();
    }

    @Test
    void graphWorksThroughItAndIsRecorded() {
        JanusGraph graph = fixture.open(Mode.CDC_OFF, proxy.graphOverrides());
        RandomWorkload.defineSchema(graph);
        proxy.clearRequests();

        graph.addVertex("name", "Zoë");
        graph.tx().commit();

        assertThat(proxy.requests()).flatMap(Request::bulkItems).singleElement().satisfies(item -> {
            assertThat(item.index()).isEqualTo(fixture.esIndex("vertices"));
            assertThat(item.text()).contains("Zoë");
        });
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void heldRequestLandsLastThoughItsClientIsGone() {
        Hold hold = proxy.hold(request -> request.method().equals("PUT"));
        CompletableFuture<Void> first = CompletableFuture.runAsync(() -> put("old"));
        assertThat(hold.awaitHeld().body()).contains("old");
        proxy.refuseConnections();
        assertThat(first).failsWithin(Duration.ofSeconds(10));
        proxy.acceptConnections();
        put("new");
        assertThat(stored()).isEqualTo("new");

        assertThat(hold.release().status()).isEqualTo(200);

        assertThat(stored()).isEqualTo("old");
    }

    @Test
    void faultsLastUntilReset() {
        put("first");
        proxy.respond(request -> true, 503);
        assertThatThrownBy(() -> put("second")).hasMessageContaining("503");
        proxy.refuseConnections();
        assertThatThrownBy(() -> new Elasticsearch(proxy.port()).exists(index))
                .hasCauseInstanceOf(ConnectException.class);
        assertThat(stored()).isEqualTo("first");

        proxy.reset();
        put("third");

        assertThat(stored()).isEqualTo("third");
    }

    @Test
    void delayedRequestIsStillDelivered() {
        put("first");
        proxy.delay(Duration.ofMillis(300));
        long start = System.nanoTime();

        put("second");

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(300));
        assertThat(stored()).isEqualTo("second");
    }

    @Test
    void chosenBulkItemsFailAndTheOthersLand() {
        proxy.failBulkItems(item -> item.id().equals("busy"), 429);
        proxy.failBulkItems(item -> item.id().equals("bad"), 400);

        JsonNode reply = proxied.request("POST", index + "/_bulk", """
                {"index": {"_id": "busy"}}
                {"n": 1}
                {"delete": {"_id": "bad"}}
                {"index": {"_id": "fine"}}
                {"n": 2}
                """);

        assertThat(reply.path("errors").asBoolean()).isTrue();
        assertThat(reply.findValuesAsText("status")).containsExactly("429", "400", "201");
        assertThat(direct.documents(index)).containsOnlyKeys("fine");
    }

    private void put(String value) {
        proxied.request("PUT", index + "/_doc/1", "{\"value\": \"" + value + "\"}");
    }

    private String stored() {
        return direct.request("GET", index + "/_source/1", null).path("value").asText();
    }
}
