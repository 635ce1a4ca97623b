package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.Report.Count;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.oracle.Difference;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.schema.SchemaStatus;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.management.ManagementSystem;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Verify, repair and backfill, with no Kafka in sight. */
class RepairIT extends Scenario {
    private static ScanOptions atOnce() {
        return new ScanOptions().settleTime(Duration.ZERO);
    }

    private MixedIndexRepair tools() {
        return closeLater(MixedIndexRepair.of(graph));
    }

    @Test
    @Tag("core")
    void verifyFindsWhatTheOracleFindsAndRepairFixesIt() {
        graph = fixture.open(Mode.CDC_OFF);
        RandomWorkload.defineSchema(graph);
        RandomWorkload.avoidingStockDrift(graph, 6).commit(60);
        MixedIndexRepair tools = tools();
        assertThat(tools.verify(atOnce()).drift()).isZero();

        HttpFaultProxy outage = proxy();
        RandomWorkload workload = new RandomWorkload(fixture.open(Mode.CDC_OFF, outage.graphOverrides()), 7);
        workload.commit(60);
        outage.respond(Request::isBulk, 503);
        workload.commit(40);
        Map<Difference.Kind, Long> wrong = Oracle.differences(graph, fixture).stream()
                .collect(Collectors.groupingBy(Difference::kind, Collectors.counting()));
        JsonNode before = stack.search().request("GET", fixture.esIndex("*"), null);

        Report whole = tools.verify(atOnce());

        List<Report> shards = IntStream.rangeClosed(1, 3)
                .mapToObj(shard -> tools.verify(atOnce().shard(shard, 3)))
                .toList();
        assertThat(wrong)
                .hasSize(3)
                .allSatisfy((kind, count) -> assertThat(List.of(List.of(whole), shards))
                        .allMatch(reports -> reports.stream()
                                        .mapToLong(report -> report.total(Count.valueOf(kind.name())))
                                        .sum()
                                == count));
        assertThat(tools.verify(atOnce().sample(true)).drift()).isEqualTo(whole.drift());
        assertThat(stack.search().request("GET", fixture.esIndex("*"), null)).isEqualTo(before);

        Report repaired = tools.repair(atOnce().allowMassDelete(true));
        assertThat(repaired.total(Count.WRITTEN)).isEqualTo(whole.drift());
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void commandsReportDriftAndRecreateADroppedIndex() throws IOException {
        openWithSchema(Mode.CDC_OFF);
        Object ada = addVertex("name", "Ada", "age", 36);
        change(ada, vertex -> vertex.addEdge("met", vertex, "weight", 1.0));
        String people = fixture.esIndex("people");
        String links = fixture.esIndex("links");
        JsonNode mappings = stack.search().request("GET", links + "/_mapping", null);
        stack.search()
                .request("POST", people + "/_update/" + IndexRecordUtil.element2String(ada), "{\"doc\":{\"age\":99}}");
        stack.search().request("DELETE", links, null);
        String file = fixture.writeGraphProperties(Mode.CDC_OFF, Map.of()).toString();

        assertThat(run(1, "verify", "--settle=0", file))
                .contains("people: stale " + ada + ": age", "2 expected, 1 missing, 1 stale")
                .doesNotContain("99");
        assertThat(run(1, "verify", "--settle=0", "--json", "--index=people", file))
                .contains("\"stale\" : 1")
                .doesNotContain("links");
        assertThat(run(0, "repair", "--settle=0", file)).contains("2 written");
        assertThat(stack.search().request("GET", links + "/_mapping", null)).isEqualTo(mappings);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();

        String misspelt = fixture.writeGraphProperties(Mode.CDC_OFF, Map.of("storage.cql.keyspace", "misspelt"))
                .toString();
        assertThat(run(2, "verify", misspelt)).contains("there is no graph in keyspace misspelt");
        assertThat(stack.cql()
                        .execute("SELECT * FROM system_schema.keyspaces WHERE keyspace_name = 'misspelt'")
                        .one())
                .isNull();
    }

    @Test
    void indexWithGuessedMappingsIsReplacedOnlyWhenAllowed() {
        openWithSchema(Mode.CDC_OFF);
        addVertex("name", "Ada");
        String people = fixture.esIndex("people");
        JsonNode mappings = stack.search().request("GET", people + "/_mapping", null);
        stack.search().request("DELETE", people, null);
        addVertex("name", "Grace");
        MixedIndexRepair tools = tools();

        assertThatThrownBy(() -> tools.repair(atOnce())).hasMessageContaining("--allow-mass-delete");
        assertThatThrownBy(() -> tools.backfill(atOnce().allowMassDelete(true)))
                .hasMessageContaining("guessed mappings");
        assertThat(stack.search().documents(people)).hasSize(1);

        tools.repair(atOnce().allowMassDelete(true));
        assertThat(stack.search().request("GET", people + "/_mapping", null)).isEqualTo(mappings);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void wrongKeyspaceDeletesNothing() {
        openWithSchema(Mode.CDC_OFF);
        IntStream.range(0, 20).forEach(age -> addVertex("age", age));
        MixedIndexRepair owner = tools();
        String people = fixture.esIndex("people");
        Map<String, String> sameIndexes = Map.of("index.search.index-name", fixture.indexName());
        fixture = closeLater(stack.newGraph("impostor"));
        openWithSchema(Mode.CDC_OFF, sameIndexes);
        MixedIndexRepair impostor = tools();

        assertThatThrownBy(() -> impostor.repair(atOnce()))
                .hasMessageContaining("20 of 20 sampled documents")
                .hasMessageContaining("--allow-mass-delete");
        owner.backfill(atOnce());
        assertThatThrownBy(() -> impostor.repair(atOnce().allowMassDelete(true)))
                .hasMessageContaining("belongs to another graph");
        assertThat(stack.search().documents(people)).hasSize(20);
    }

    @Test
    void unreadableElementKeepsItsDocument() {
        openWithSchema(Mode.CDC_OFF);
        Object ada = addVertex("name", "Ada");
        ByteBuffer row = ((StandardJanusGraph) graph).getIDManager().getKey(ada).asByteBuffer();
        String table = fixture.keyspace() + ".edgestore";
        Row name = stack.cql()
                .execute("SELECT column1 FROM " + table + " WHERE key = ? AND column1 >= 0x40", row)
                .one();
        stack.cql()
                .execute(
                        "INSERT INTO " + table + " (key, column1, value) VALUES (?, ?, 0x7F)",
                        row,
                        name.getByteBuffer(0));

        assertThat(tools().repair(atOnce()).summary()).isEqualTo("0 expected, 1 failed");
        assertThat(document("people", ada).path("name").asText()).isEqualTo("Ada");
    }

    @Test
    void rowBuriedInTombstonesIsReadInPiecesAndCountedOnce() {
        openWithSchema(Mode.CDC_ONLY);
        Object hub = addVertex("name", "Hub");
        change(hub, vertex -> IntStream.range(0, 150).forEach(n -> vertex.addEdge("met", vertex, "weight", 1.0)));
        ByteBuffer row = ((StandardJanusGraph) graph).getIDManager().getKey(hub).asByteBuffer();
        PreparedStatement delete =
                stack.cql().prepare("DELETE FROM " + fixture.keyspace() + ".edgestore WHERE key = ? AND column1 = ?");
        // Behind the live edges, so that every narrower range reads a page of those before it fails.
        for (List<Integer> columns :
                Iterables.partition(ContiguousSet.closed(0x7F000000, 0x7F000000 + 100_500), 1_000)) {
            BatchStatementBuilder batch = BatchStatement.builder(BatchType.UNLOGGED);
            columns.forEach(column -> batch.addStatement(delete.bind(row, ByteBuffer.wrap(Ints.toByteArray(column)))));
            stack.cql().execute(batch.build());
        }
        try (GraphConnection connection = Graphs.borrow(graph)) {
            connection.storedSettings().requestRepair("search", "a test");

            Report report = tools().repair(atOnce());

            assertThat(report.summary()).isEqualTo("151 expected, 151 missing, 151 written");
            assertThat(connection.storedSettings().repairsNeeded()).isEmpty();
        }
    }

    @Test
    void verifyFetchesOnlyTheDocumentsThatDiffer() {
        openWithSchema(Mode.CDC_OFF);
        IntStream.range(0, 1_500).forEach(age -> graph.addVertex("age", age));
        String stale = IndexRecordUtil.element2String(addVertex("name", "Aa"));
        // The two names have the same hashCode.
        stack.search().request("PUT", fixture.esIndex("people") + "/_doc/" + stale, "{\"name\":\"BB\"}");
        HttpFaultProxy proxy = proxy();
        MixedIndexRepair tools = closeLater(MixedIndexRepair.of(fixture.open(Mode.CDC_OFF, proxy.graphOverrides())));

        assertThat(tools.verify(atOnce()).summary()).isEqualTo("1,501 expected, 1 stale");
        assertThat(proxy.requests())
                .filteredOn(request -> request.path().contains("/_mget"))
                .isNotEmpty()
                .allMatch(request -> request.body().equals("{\"ids\":[\"" + stale + "\"]}"));
    }

    @Test
    void fewLargeDocumentsAmongSmallOnesAreStillCompared() {
        graph = fixture.open(Mode.CDC_OFF);
        manage(mgmt -> mgmt.buildIndex("books", Vertex.class)
                .addKey(key(mgmt, "text", String.class))
                .buildMixedIndex("search"));
        IntStream.range(0, 1_500).forEach(n -> graph.addVertex("text", "short"));
        graph.tx().commit();
        // It alone is more than a page may hold.
        String large = IndexRecordUtil.element2String(addVertex("text", "long" + " ".repeat(5 << 20)));
        MixedIndexRepair tools = tools();
        assertThat(tools.verify(atOnce()).summary()).isEqualTo("1,501 expected");

        stack.search()
                .request(
                        "POST",
                        fixture.esIndex("books") + "/_update/" + large,
                        "{\"script\":\"ctx._source.text += '!'\"}");
        assertThat(tools.verify(atOnce()).summary()).isEqualTo("1,501 expected, 1 stale");
    }

    @Test
    void allThreeAreRightBesideWritersAWorkerAndOverload() {
        graph = fixture.open(Mode.CDC_ONLY);
        RandomWorkload.defineSchema(graph);
        embedWorker();
        HttpFaultProxy proxy = proxy();
        MixedIndexRepair tools = closeLater(MixedIndexRepair.of(fixture.open(Mode.CDC_OFF, proxy.graphOverrides())));
        AtomicInteger requests = new AtomicInteger();
        proxy.respond(request -> requests.incrementAndGet() % 20 == 0, 429);
        RandomWorkload workload = new RandomWorkload(graph, 8);
        workload.commit(100);
        assertIndexEqualsGraph();

        CompletableFuture<Report> verified = CompletableFuture.supplyAsync(() -> {
            Report report = tools.verify(new ScanOptions());
            tools.backfill(atOnce());
            tools.repair(atOnce().allowMassDelete(true));
            return report;
        });
        while (!verified.isDone()) {
            workload.commit();
            Poll.sleep(Duration.ofMillis(50));
        }
        assertThat(verified.join().drift()).as("%s", verified.join()).isZero();
        assertIndexEqualsGraph();
    }

    @Test
    void backfillResumesAfterAKillAndTheLastShardEnablesTheIndex() throws Exception {
        graph = fixture.open(Mode.CDC_OFF, Map.of("log.janusgraph.read-interval", 200));
        manage(mgmt -> key(mgmt, "age", Integer.class));
        IntStream.range(0, 2_000).forEach(age -> graph.addVertex("age", age));
        graph.tx().commit();
        manage(mgmt -> mgmt.buildIndex("people", Vertex.class)
                .addKey(mgmt.getPropertyKey("age"))
                .buildMixedIndex("search"));
        assertThat(ManagementSystem.awaitGraphIndexStatus(graph, "people")
                        .call()
                        .getSucceeded())
                .isTrue();
        String file = fixture.writeGraphProperties(Mode.CDC_OFF, Map.of()).toString();

        ChildJvm killed = command("backfill", "--shard=1/2", "--rate=150", file);
        awaitOutput(killed, " s left");
        killed.kill();
        assertThat(stack.search().documents(fixture.esIndex("people"))).hasSizeBetween(1, 800);
        assertThat(run(0, "backfill", "--settle=0", "--shard=1/2", file))
                .contains("Resuming: ", "will be ENABLED by the last shard");
        assertThat(run(0, "backfill", "--settle=0", "--shard=2/2", file))
                .contains("people is ENABLED")
                .doesNotContain("Resuming");

        assertThat(Oracle.differences(graph, fixture)).isEmpty();
        assertThat(ManagementSystem.awaitGraphIndexStatus(graph, "people")
                        .status(SchemaStatus.ENABLED)
                        .call()
                        .getSucceeded())
                .isTrue();
    }

    @Test
    @Tag("slow")
    void verifyAndRepairResumeAfterAKill() {
        openWithSchema(Mode.CDC_ONLY);
        IntStream.range(0, 1_000).forEach(age -> graph.addVertex("age", age));
        graph.tx().commit();
        String file = fixture.writeGraphProperties(Mode.CDC_OFF, Map.of()).toString();

        for (String name : List.of("verify", "repair")) {
            ChildJvm killed = command(name, "--settle=0", "--rate=150", file);
            awaitOutput(killed, " s left");
            killed.kill();
            // A repair may have written a document that it did not live to count.
            assertThat(run(name.equals("verify") ? 1 : 0, name, "--settle=0", file))
                    .contains("Resuming: ", name.equals("verify") ? "1,000 expected, 1,000 missing" : "1,000 expected");
        }

        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void halfMadeIndexIsFinished() {
        openWithSchema(Mode.CDC_OFF);
        addVertex("name", "Ada", "age", 36);
        String people = fixture.esIndex("people");
        JsonNode mappings = stack.search().request("GET", people + "/_mapping", null);
        stack.search().request("DELETE", people, null);
        stack.search().request("PUT", people, "{\"aliases\":{\"" + fixture.indexName() + "\":{}}}");

        tools().repair(atOnce());

        assertThat(stack.search().request("GET", people + "/_mapping", null)).isEqualTo(mappings);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }
}
