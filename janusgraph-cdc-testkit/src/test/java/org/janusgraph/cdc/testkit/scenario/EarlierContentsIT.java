package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.Report.Count;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Reply;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Unchecked;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.junit.jupiter.api.Test;

/** Whatever an index held before, a repair or a backfill that reports no failure has made it equal to the graph. */
class EarlierContentsIT extends Scenario {
    private static final List<String> INDEXES =
            List.of("vertices", "people", "edges", "simpleEdges", "properties", "notes");

    /** Each is a document that all of those indexes accept, and none that the graph calls for. */
    private static final List<String> SOURCES = List.of(
            "{}",
            "{\"age\":null,\"tags\":[],\"rank\":null}",
            "{\"age\":-1,\"rank\":-1,\"weight\":-1.5,\"source\":\"old\"}",
            "{\"age\":\"7\",\"rank\":\"7\",\"weight\":\"7\",\"source\":7}",
            "{\"age\":[1,2],\"tags\":\"a\",\"rank\":[1,2],\"weight\":[1],\"source\":[\"a\",\"b\"]}",
            "{\"age\":[],\"rank\":[],\"weight\":[],\"source\":[]}");

    private static ScanOptions atOnce() {
        return new ScanOptions().settleTime(Duration.ZERO);
    }

    private MixedIndexRepair tools() {
        return closeLater(MixedIndexRepair.of(graph));
    }

    @Test
    void withCdcOff() {
        anyContentsAreMended(Mode.CDC_OFF, Long.getLong("seed", 2027));
    }

    @Test
    void underCdc() {
        anyContentsAreMended(Mode.CDC_ONLY, Long.getLong("seed", 2029));
    }

    private void anyContentsAreMended(Mode mode, long seed) {
        Random random = new Random(seed);
        graph = fixture.open(mode);
        RandomWorkload.defineSchema(graph);
        RandomWorkload workload = new RandomWorkload(graph, seed);
        MixedIndexRepair tools = tools();
        Set<String> ids = new TreeSet<>();
        for (int round = 0; round < 4; round++) {
            for (int step = 0; step < 3; step++) {
                workload.commit(8);
                ids.addAll(documentIdsOfAllElements());
            }
            // So that an empty index does not look like another graph's.
            tools.repair(atOnce().allowMassDelete(true));
            boolean backfill = round % 2 == 1;
            INDEXES.forEach(index -> scribble(index, List.copyOf(ids), backfill ? 4 : 40, random));

            Report report = backfill ? tools.backfill(atOnce()) : tools.repair(atOnce().allowMassDelete(true));

            String context = "seed " + seed + ", round " + round + ": " + report;
            assertThat(report.total(Count.FAILED)).as(context).isZero();
            Report verified = tools.verify(atOnce());
            assertThat(verified.drift() + verified.total(Count.FAILED))
                    .as("%s, then %s", context, verified)
                    .isZero();
            assertThat(Oracle.differences(graph, fixture)).as(context).isEmpty();
        }
    }

    private List<String> documentIdsOfAllElements() {
        List<String> ids = new ArrayList<>();
        graph.vertices().forEachRemaining(vertex -> {
            ids.add(IndexRecordUtil.element2String(vertex.id()));
            vertex.properties()
                    .forEachRemaining(property -> ids.add(property.id().toString()));
            vertex.edges(Direction.OUT)
                    .forEachRemaining(edge -> ids.add(edge.id().toString()));
        });
        graph.tx().rollback();
        return ids;
    }

    /** Writes and deletes documents, half of them under ids that the index has, some with a version far ahead. */
    private void scribble(String index, List<String> ids, int count, Random random) {
        List<String> held = new ArrayList<>(
                new TreeSet<>(stack.search().documents(fixture.esIndex(index)).keySet()));
        StringBuilder bulk = new StringBuilder();
        for (int i = 0; i < count; i++) {
            List<String> from = held.isEmpty() || random.nextBoolean() ? ids : held;
            String target = "\"_id\":\"" + from.get(random.nextInt(from.size())) + "\""
                    + (random.nextBoolean()
                            ? ",\"version_type\":\"external\",\"version\":" + (random.nextLong() >>> 2)
                            : "");
            bulk.append(
                    random.nextInt(4) == 0
                            ? "{\"delete\":{" + target + "}}\n"
                            : "{\"index\":{" + target + "}}\n" + ownFields(index, random) + "\n");
        }
        stack.search().request("POST", fixture.esIndex(index) + "/_bulk", bulk.toString());
    }

    /** Any other field would be the application's, and stay. */
    private String ownFields(String index, Random random) {
        ObjectNode source = (ObjectNode)
                Unchecked.get(() -> new ObjectMapper().readTree(SOURCES.get(random.nextInt(SOURCES.size()))));
        JsonNode mapping = stack.search().request("GET", fixture.esIndex(index) + "/_mapping", null);
        return source.retain(Lists.newArrayList(mapping.findPath("properties").fieldNames()))
                .toString();
    }

    @Test
    void writeThatDoesNotTakeIsAFailure() {
        openWithSchema(Mode.CDC_ONLY);
        Object ada = addVertex("name", "Ada");
        HttpFaultProxy proxy = proxy();
        proxy.intercept(
                Request::isBulk,
                (request, forward) ->
                        forward.apply(request.withBody(request.body().replace("Ada", "Eve"))));

        Report report = closeLater(MixedIndexRepair.of(fixture.open(Mode.CDC_OFF, proxy.graphOverrides())))
                .repair(atOnce());

        assertThat(report.examples("people"))
                .anyMatch(example -> example.toString().startsWith("failed " + ada));
    }

    @Test
    void resumedRepairDoesNotTrustPartsThatWereDamagedSince() {
        openWithSchema(Mode.CDC_ONLY);
        Path resume = cutShortOn600Vertices(MixedIndexRepair::repair);
        stack.search().request("POST", fixture.esIndex("people") + "/_refresh", null);
        stack.search()
                .request(
                        "POST",
                        fixture.esIndex("people") + "/_delete_by_query?conflicts=proceed",
                        "{\"query\":{\"match_all\":{}}}");

        assertThat(tools().repair(atOnce().resumeFile(resume)).total(Count.FAILED))
                .isZero();

        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    @Test
    void documentsBehindPipelinesAreComparedWithWhatThoseMake() {
        openWithSchema(Mode.CDC_ONLY);
        String people = fixture.esIndex("people");
        stack.search()
                .request(
                        "PUT",
                        "_ingest/pipeline/" + people + "-first",
                        "{\"processors\":[{\"lowercase\":{\"field\":\"name\"}}]}");
        stack.search()
                .request(
                        "PUT",
                        "_ingest/pipeline/" + people + "-last",
                        "{\"processors\":[{\"drop\":{\"if\":\"ctx.name == 'nobody'\"}},{\"set\":{\"field\":\"age\",\"value\":1}}]}");
        stack.search()
                .request(
                        "PUT",
                        people + "/_settings",
                        "{\"default_pipeline\":\"%s-first\",\"final_pipeline\":\"%1$s-last\"}".formatted(people));
        Object ada = addVertex("name", "Ada", "age", 36);
        addVertex("name", "Nobody");
        MixedIndexRepair tools = tools();

        assertThat(tools.backfill(atOnce()).total(Count.FAILED)).isZero();
        assertThat(tools.verify(atOnce()).summary()).isEqualTo("2 expected");

        change(ada, vertex -> vertex.property("name", "Augusta"));
        assertThat(tools.repair(atOnce()).summary()).isEqualTo("2 expected, 1 stale, 1 written");
        assertThat(document("people", ada).path("name").asText()).isEqualTo("augusta");
    }

    @Test
    void fieldsLeftOutOfTheSourceAreNoDriftAndRepairRewritesThem() {
        openWithSchema(Mode.CDC_ONLY);
        String people = fixture.esIndex("people");
        ObjectNode mappings = (ObjectNode)
                stack.search().request("GET", people + "/_mapping", null).findPath("mappings");
        mappings.putObject("_source").putArray("excludes").add("na*");
        stack.search().request("DELETE", people, null);
        stack.search()
                .request(
                        "PUT",
                        people,
                        "{\"aliases\":{\"%s\":{}},\"mappings\":%s}".formatted(fixture.indexName(), mappings));
        Object ada = addVertex("name", "Ada", "age", 36);
        Object gone = addVertex("name", "Gone");
        addVertex("name", "Grace");
        MixedIndexRepair tools = tools();
        assertThat(tools.verify(atOnce()).summary()).isEqualTo("3 expected, 3 missing");
        tools.backfill(atOnce());
        assertThat(tools.verify(atOnce()).summary()).isEqualTo("3 expected");

        change(ada, vertex -> vertex.property("name", "Augusta"));
        change(gone, Vertex::remove);
        assertThat(tools.repair(atOnce()).total(Count.FAILED)).isZero();

        assertThat(stack.search().documents(people)).hasSize(2);
        assertThat(graph.indexQuery("people", "v.name:Augusta").vertexTotals()).isOne();
    }

    @Test
    void answerThatSilentlyLacksAShardIsNotBelieved() {
        openWithSchema(Mode.CDC_ONLY);
        Object ada = addVertex("name", "Ada");
        tools().backfill(atOnce());
        change(ada, Vertex::remove);
        HttpFaultProxy proxy = proxy();
        AtomicInteger partial = new AtomicInteger(3);
        proxy.intercept(
                request -> request.path().contains("people/_search?")
                        && request.path().contains("scroll=")
                        && partial.getAndDecrement() > 0,
                (request, forward) -> {
                    ObjectNode page = (ObjectNode) Unchecked.get(() ->
                            new ObjectMapper().readTree(forward.apply(request).body()));
                    page.remove("hits");
                    page.putObject("_shards")
                            .put("total", 2)
                            .put("successful", 1)
                            .put("failed", 0);
                    return Reply.json(200, page.toString());
                });

        Report report = closeLater(MixedIndexRepair.of(fixture.open(Mode.CDC_OFF, proxy.graphOverrides())))
                .verify(atOnce());

        assertThat(report.total(Count.ORPHANED)).isOne();
    }

    @Test
    void verifyFailsOnAMissingIndexEvenIfItWouldBeEmpty() {
        openWithSchema(Mode.CDC_OFF);
        stack.search().request("DELETE", fixture.esIndex("links"), null);

        assertThat(tools().verify(atOnce()).count("links", Count.FAILED)).isOne();
    }

    @Test
    void fieldOfTheApplicationIsNoDrift() {
        openWithSchema(Mode.CDC_OFF);
        Object ada = addVertex("name", "Ada");
        stack.search()
                .request(
                        "POST",
                        fixture.esIndex("people") + "/_update/" + IndexRecordUtil.element2String(ada),
                        "{\"doc\":{\"acl\":\"staff\"}}");

        assertThat(tools().repair(atOnce()).summary()).isEqualTo("1 expected");
        assertThat(document("people", ada).path("acl").asText()).isEqualTo("staff");
    }

    @Test
    void verifyThatWasKilledBeforeARepairDoesNotReportItsOldDrift() {
        openWithSchema(Mode.CDC_ONLY);
        Path resume = cutShortOn600Vertices(MixedIndexRepair::verify);
        tools().repair(atOnce());

        assertThat(tools().verify(atOnce().resumeFile(resume)).summary()).isEqualTo("600 expected");
    }

    /** Returns the resume file that the command leaves. */
    private Path cutShortOn600Vertices(BiConsumer<MixedIndexRepair, ScanOptions> command) {
        IntStream.range(0, 600).forEach(age -> graph.addVertex("age", age));
        graph.tx().commit();
        Path resume = newLog();
        ScanOptions cutShort = atOnce().resumeFile(resume).rate(150).progress(line -> {
            if (Files.exists(resume)) {
                throw new IllegalStateException("cut short");
            }
        });
        try (MixedIndexRepair first = MixedIndexRepair.of(graph)) {
            assertThatThrownBy(() -> command.accept(first, cutShort)).hasMessage("cut short");
        }
        return resume;
    }
}
