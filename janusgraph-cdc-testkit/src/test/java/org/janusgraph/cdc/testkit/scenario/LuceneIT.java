package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.tinkerpop.gremlin.process.traversal.P;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The restore path. */
class LuceneIT extends Convergence {
    @TempDir
    Path directory;

    @Override
    Map<String, Object> backEnd() {
        return Map.of("index.search.backend", "lucene", "index.search.directory", directory.toString());
    }

    @ParameterizedTest
    @EnumSource(names = {"DUAL", "CDC_ONLY"})
    @Tag("core")
    void indexFollowsTheGraph(Mode mode) {
        openWithSchema(mode, backEnd());
        embedWorker(graph, Map.of("cdc.worker-threads", "2"));
        Object ada = addVertex("name", "Ada", "age", 36);
        Object charles = addVertex("name", "Charles");
        change(ada, vertex -> vertex.addEdge("knows", graph.vertices(charles).next(), "weight", 1.0));
        change(ada, vertex -> vertex.property("name", "Augusta"));
        assertIndexEqualsGraph();
        assertThat(named("Ada", "Augusta", "Charles")).containsExactly(0L, 1L, 1L);
        assertThat(graph.traversal().E().has("weight", P.gt(0.0)).count().next())
                .isOne();

        change(ada, Vertex::remove);
        assertIndexEqualsGraph();
        assertThat(named("Augusta", "Charles")).containsExactly(0L, 1L);
        assertThat(graph.traversal().E().has("weight", P.gt(0.0)).count().next())
                .isZero();
    }

    @Test
    void verifyCannotReadItsDocuments() {
        openWithSchema(Mode.CDC_ONLY, backEnd());
        MixedIndexRepair tools = closeLater(MixedIndexRepair.of(graph));

        assertThatThrownBy(() -> tools.verify(new ScanOptions()))
                .hasMessageContaining("Only Elasticsearch and OpenSearch");
    }

    @Test
    void doctorNamesAWrongFolderAndDoesNotMakeIt() {
        openWithSchema(Mode.CDC_ONLY, backEnd());
        Path wrong = directory.resolve("misspelt");
        Path file = workerProperties(
                Map.of("index.search.backend", "lucene", "index.search.directory", wrong.toString()), Map.of());

        assertThat(run(1, "doctor", file.toString())).contains(wrong + " does not exist");
        assertThat(wrong).doesNotExist();
    }

    @Test
    void refusedDocumentIsSetAsideAndExpiredOneGoes() {
        openWithSchema(Mode.CDC_ONLY, backEnd());
        manage(mgmt -> mgmt.setTTL(mgmt.makeVertexLabel("guest").setStatic().make(), Duration.ofHours(1)));
        embedWorker();
        Vertex tooLong = graph.addVertex("name", "x".repeat(40_000));
        graph.addVertex("name", "Ada");
        graph.addVertex(T.label, "guest", "name", "Guest");
        graph.tx().commit();

        fixture.awaitConsumed(PATIENCE);
        assertThat(named("Ada", "Guest")).containsExactly(1L, 1L);
        assertThat(deadLetters())
                .extracting(DeadLetter::subject)
                .containsExactly(tooLong.id().toString());
        shortenTimesToLive();
        eventually(() -> assertThat(named("Ada", "Guest")).containsExactly(1L, 0L));
    }

    private List<Long> named(String... names) {
        graph.tx().rollback();
        return Stream.of(names)
                .map(name -> graph.indexQuery("people", "v.name:" + name).vertexTotals())
                .toList();
    }

    @Test
    void backfillDeletesOrphansUnlessMostAreAndClearsTheNotice() {
        openWithSchema(Mode.CDC_ONLY, backEnd());
        List<Object> people =
                IntStream.range(0, 10).mapToObj(age -> addVertex("age", age)).toList();
        MixedIndexRepair tools = closeLater(MixedIndexRepair.of(graph));
        tools.backfill(new ScanOptions());
        change(people.get(0), Vertex::remove);
        GraphConnection connection = closeLater(Graphs.borrow(graph));
        connection.storedSettings().requestRepair("search", "a test");

        assertThat(tools.backfill(new ScanOptions()).summary()).isEqualTo("9 expected, 10 written");
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
        assertThat(connection.storedSettings().repairsNeeded()).isEmpty();

        people.subList(1, 9).forEach(id -> change(id, Vertex::remove));
        assertThat(tools.backfill(new ScanOptions()).failures("people"))
                .singleElement()
                .asString()
                .contains("8 of its 9 documents");
    }
}
