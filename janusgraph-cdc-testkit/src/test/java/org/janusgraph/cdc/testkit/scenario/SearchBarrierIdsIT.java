package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.apache.tinkerpop.gremlin.structure.util.reference.ReferenceFactory;
import org.janusgraph.cdc.CdcElementChange;
import org.janusgraph.cdc.MixedIndexUpdateApplier;
import org.janusgraph.cdc.SearchBarrier;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.junit.jupiter.api.Test;

/** The barrier takes an id in any form in which an application may have it. */
class SearchBarrierIdsIT extends Scenario {
    private long hits() {
        return graph.indexQuery("people", "v.name:Ada").vertexTotals();
    }

    @Test
    void printedIdIntegerAndReferenceNameTheVertex() {
        openWithSchema(Mode.CDC_ONLY);
        SearchBarrier barrier = closeLater(new SearchBarrier(graph));

        barrier.await(List.of(addVertex("name", "Ada").toString()), PATIENCE);
        assertThat(hits()).isEqualTo(1);
        barrier.await(List.of(Math.toIntExact((Long) addVertex("name", "Ada"))), PATIENCE);
        assertThat(hits()).isEqualTo(2);
        Vertex reference = graph.traversal().addV().property("name", "Ada").next();
        graph.tx().commit();
        barrier.await(List.of(ReferenceFactory.detach(reference)), PATIENCE);
        assertThat(hits()).isEqualTo(3);

        assertThatThrownBy(() -> barrier.await(List.of("Ada"), PATIENCE)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void digitsNameBothVerticesWhereIdsMayBeStrings() {
        openWithSchema(Mode.CDC_ONLY, Map.of("graph.set-vertex-id", true, "graph.allow-custom-vid-types", true));
        SearchBarrier barrier = closeLater(new SearchBarrier(graph));
        long number = ((StandardJanusGraph) graph).getIDManager().toVertexId(1);
        addVertex(T.id, number, "name", "Ada");
        addVertex(T.id, Long.toString(number), "name", "Ada");
        addVertex(T.id, "7", "name", "Ada");

        barrier.await(List.of(Long.toString(number), "7"), PATIENCE);

        assertThat(hits()).isEqualTo(3);
    }

    @Test
    void applierTakesThemToo() {
        openWithSchema(Mode.CDC_ONLY);
        Object printed = addVertex("name", "Ada").toString();
        closeLater(new MixedIndexUpdateApplier(graph)).apply(List.of(CdcElementChange.of(printed)));
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }
}
