package org.janusgraph.cdc.testkit.scenario;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.BaseEncoding;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Rows that hold far more than their documents need, or than any document may. The daemon has the launcher's heap. */
class LargeRowsIT extends Scenario {
    private static final int MEGABYTE = 1 << 20;

    /** The unindexed keys' cells lie between those of the indexed ones. */
    private void openWithUnindexedKeys() {
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> {
            PropertyKey name = key(mgmt, "name", String.class);
            key(mgmt, "photo", byte[].class);
            mgmt.makePropertyKey("visits")
                    .dataType(Integer.class)
                    .cardinality(Cardinality.LIST)
                    .make();
            PropertyKey tags = mgmt.makePropertyKey("tags")
                    .dataType(String.class)
                    .cardinality(Cardinality.SET)
                    .make();
            mgmt.buildIndex("people", Vertex.class).addKey(name).addKey(tags).buildMixedIndex("search");
        });
    }

    @Test
    @Tag("slow")
    void unindexedCellsAreNeverRead() {
        openWithUnindexedKeys();
        // Zeros take next to no room in Kafka, so a poll's size says nothing of what it unpacks to.
        List<Object> ids = IntStream.range(0, 80)
                .mapToObj(n -> addVertex("name", "n" + n, "tags", "a", "photo", new byte[6 * MEGABYTE]))
                .toList();
        fixture.awaitCaptured();
        ChildJvm worker = startDaemon(Map.of(), Map.of());

        fixture.awaitConsumed(PATIENCE);
        assertThat(ids)
                .allSatisfy(id -> assertThat(document("people", id).path("tags").toString())
                        .isEqualTo("[\"a\"]"));
        assertThat(worker.output()).doesNotContain("unavailable", "LEAK", "ERROR");
    }

    @Test
    void tombstonesOfAnUnindexedKeyHoldNoDocumentUp() {
        openWithUnindexedKeys();
        Object id = addVertex("name", "Ada", "tags", "a");
        // Reading the values back to remove them would take far longer.
        String row = "0x"
                + BaseEncoding.base16()
                        .encode(((StandardJanusGraph) graph)
                                .getIDManager()
                                .getKey(id)
                                .as(StaticBuffer.ARRAY_FACTORY));
        String visits = BaseEncoding.base16()
                .encode(IDHandler.getRelationType(
                                graph.getPropertyKey("visits").longId(), IDHandler.DirectionID.PROPERTY_DIR, false)
                        .as(StaticBuffer.ARRAY_FACTORY));
        graph.tx().rollback();
        for (List<Integer> some :
                Lists.partition(IntStream.range(0, 110_000).boxed().toList(), 500)) {
            stack.cql()
                    .execute("DELETE FROM %s.edgestore WHERE key = %s AND column1 IN (%s)"
                            .formatted(
                                    fixture.keyspace(),
                                    row,
                                    some.stream()
                                            .map(n -> "0x%s%08x".formatted(visits, n))
                                            .collect(joining(","))));
        }
        embedWorker();

        fixture.awaitConsumed(PATIENCE);
        assertThat(document("people", id).path("name").asText()).isEqualTo("Ada");
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    @Tag("core")
    void elementOverTheLimitBecomesADeadLetterThatNamesIt() {
        openWithSchema(Mode.CDC_ONLY);
        Object huge = addVertex("name", "huge");
        change(
                huge,
                vertex -> IntStream.range(0, 300)
                        .forEach(n -> vertex.property("tags", n + " text".repeat(MEGABYTE / 5))));
        Object small = addVertex("name", "small");
        fixture.awaitCaptured();
        ChildJvm worker = startDaemon(Map.of(), Map.of());

        fixture.awaitConsumed(PATIENCE);
        assertThat(document("people", small).path("name").asText()).isEqualTo("small");
        assertThat(deadLetters()).as(worker.output()).singleElement().satisfies(letter -> {
            assertThat(letter.subject()).isEqualTo(huge.toString());
            assertThat(letter.reason()).contains("over the limit of 20 MB");
        });
    }
}
