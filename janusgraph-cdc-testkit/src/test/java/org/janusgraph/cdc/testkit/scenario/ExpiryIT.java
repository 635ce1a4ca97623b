package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.JanusGraphVertexProperty;
import org.janusgraph.core.Multiplicity;
import org.janusgraph.core.PropertyKey;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A cell's expiry sends no event. */
class ExpiryIT extends Scenario {
    private static final Duration TTL = Duration.ofHours(1);

    @Test
    @Tag("core")
    void expiredElementsAndFieldsGoAcrossARestart() {
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> {
            PropertyKey name = key(mgmt, "name", String.class);
            PropertyKey token = key(mgmt, "token", String.class);
            mgmt.setTTL(token, TTL);
            mgmt.setTTL(mgmt.makeVertexLabel("guest").setStatic().make(), TTL);
            mgmt.setTTL(
                    mgmt.makeEdgeLabel("visits")
                            .multiplicity(Multiplicity.SIMPLE)
                            .make(),
                    TTL);
            mgmt.buildIndex("people", Vertex.class).addKey(name).addKey(token).buildMixedIndex("search");
            mgmt.buildIndex("links", Edge.class).addKey(name).buildMixedIndex("search");
            mgmt.buildIndex("facts", JanusGraphVertexProperty.class)
                    .addKey(name)
                    .buildMixedIndex("search");
        });
        CdcIndexUpdateWorker first = embedWorker();
        assertIndexEqualsGraph();
        Vertex ada = graph.addVertex("name", "Ada");
        ada.property("token", "secret", "name", "login");
        ada.addEdge("visits", ada, "name", "self");
        graph.addVertex(T.label, "guest", "name", "Guest");
        graph.tx().commit();

        assertIndexEqualsGraph();
        assertThat(stack.search().documents(fixture.esIndex("*"))).hasSize(4);

        shortenTimesToLive();
        first.close();
        embedWorker();
        eventually(
                () -> assertThat(stack.search().documents(fixture.esIndex("*")).values())
                        .map(JsonNode::toString)
                        .containsExactly("{\"name\":\"Ada\"}"));
        assertIndexEqualsGraph();
    }
}
