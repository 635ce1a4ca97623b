package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.NotSearchableException;
import org.janusgraph.cdc.SearchBarrier;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.JanusGraphTransaction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reading your own write in cdc-only mode. */
class SearchBarrierIT extends Scenario {
    @Test
    @Tag("core")
    void changesAreSearchableWhenTheCallReturns() {
        // Elasticsearch would otherwise hide a missing refresh within a second.
        openWithSchema(Mode.CDC_ONLY, Map.of("index.search.elasticsearch.create.ext.refresh_interval", "-1"));
        SearchBarrier barrier = closeLater(new SearchBarrier(graph));

        Vertex ada = graph.addVertex("name", "Ada");
        ada.addEdge("knows", ada, "weight", 1.0);
        barrier.commitAndAwait(PATIENCE);
        assertThat(hits()).containsExactly(1L, 1L);

        JanusGraphTransaction tx = graph.newTransaction();
        tx.getVertex(ada.id()).edges(Direction.OUT).next().remove();
        assertThatThrownBy(() -> barrier.await(tx, PATIENCE)).hasMessage("Commit the transaction first.");
        tx.commit();
        barrier.await(tx, PATIENCE);
        assertThat(hits()).containsExactly(1L, 0L);

        Edge met = ada.addEdge("met", ada, "weight", 2.0);
        ada.property("name", "Augusta");
        graph.tx().commit();
        barrier.await(List.of(ada, met.id().toString()), PATIENCE);
        assertThat(hits()).containsExactly(0L, 1L);
    }

    @Test
    void failsAtItsTimeoutAndOnARefusal() {
        HttpFaultProxy proxy = proxy();
        openWithSchema(Mode.CDC_ONLY, proxy.graphOverrides());
        SearchBarrier barrier = closeLater(new SearchBarrier(graph));
        List<Object> ada = List.of(addVertex("name", "Ada"));
        barrier.await(ada, PATIENCE);

        proxy.hold(Request::isBulk);
        assertThatThrownBy(() -> barrier.await(ada, Duration.ofMillis(300)))
                .isInstanceOf(NotSearchableException.class)
                .hasMessageContaining("after 300 ms");
        proxy.respond(request -> true, 503);
        assertThatThrownBy(() -> barrier.await(ada, Duration.ofSeconds(2)))
                .hasMessageContaining("Index 'search' is unavailable");
        proxy.reset();

        graph.addVertex("name", "x".repeat(40_000));
        assertThatThrownBy(() -> barrier.commitAndAwait(PATIENCE)).hasMessageContaining("was refused by people");
    }

    private List<Long> hits() {
        return List.of(
                graph.indexQuery("people", "v.name:Ada").vertexTotals(),
                graph.indexQuery("links", "e.weight:*").edgeTotals());
    }
}
