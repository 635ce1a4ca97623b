package org.janusgraph.cdc.testkit.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Preconditions;
import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcFeed;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Offsets;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.Multiplicity;
import org.janusgraph.core.attribute.Geoshape;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The change feed. */
class FeedIT extends Scenario {
    private static final ObjectMapper JSON = new ObjectMapper();

    private int groups;

    @Test
    @Tag("slow")
    void replayOfAKilledFeedsFileInAnyOrderGivesTheSameGraph() throws IOException {
        graph = fixture.open(Mode.CDC_ONLY);
        RandomWorkload.defineSchema(graph);
        RandomWorkload workload = new RandomWorkload(graph, 17);
        Path file = newLog();
        String properties = workerProperties(Map.of(), Map.of("cdc.feed.file", file.toString()))
                .toString();
        ChildJvm killed = command("feed", properties);
        workload.commit(150);
        eventually(() -> assertThat(file).isNotEmptyFile());
        assertThat(run(2, "feed", properties)).contains("another feed is writing to it");
        workload.commit(50);
        killed.kill();
        // What a kill in the middle of a write leaves.
        Files.writeString(file, "{\"meta\":{\"commit_ts\":17", StandardOpenOption.APPEND);
        workload.commit(100);
        ChildJvm second = command("feed", properties);
        awaitFed(fixture.groupId() + "-feed");
        second.terminate();
        assertThat(second.awaitExit(PATIENCE)).isZero();

        List<JsonNode> lines = new ArrayList<>();
        for (String line : Files.readAllLines(file)) {
            lines.add(JSON.readTree(line));
        }
        List<JsonNode> again = feed(Map.of());
        assertThat(ids(again)).doesNotHaveDuplicates().hasSameElementsAs(ids(lines));
        assertThat(again).noneMatch(line -> line.path("type").asText().equals("gap"));
        lines.addAll(again.subList(0, again.size() / 2));
        Collections.shuffle(lines, new Random(17));
        assertThat(FeedReplay.of(lines)).hasSizeGreaterThan(50).isEqualTo(FeedReplay.of(graph));
    }

    @Test
    @Tag("core")
    void eventsSayWhatWasWrittenAndNoMoreThanIsKnown() {
        graph = fixture.open(
                Mode.CDC_OFF,
                Map.of("storage.cql.cdc", true, "graph.set-vertex-id", true, "graph.allow-custom-vid-types", true));
        manage(mgmt -> {
            mgmt.makeVertexLabel("person").make();
            mgmt.makeEdgeLabel("spouse").multiplicity(Multiplicity.ONE2ONE).make();
            mgmt.setTTL(key(mgmt, "token", String.class), Duration.ofHours(1));
            mgmt.buildIndex("byName", Vertex.class)
                    .addKey(key(mgmt, "name", String.class))
                    .buildCompositeIndex();
        });
        addVertex(T.id, "ada", T.label, "person", "name", "Ada", "token", "t");
        addVertex(T.id, "will", T.label, "person");
        change("will", Vertex::remove);
        addVertex(T.id, "will", "name", "Will");
        change("ada", ada -> ada.addEdge("spouse", graph.vertices("will").next()));
        change("ada", ada -> ada.property("name", "Augusta"));
        change("ada", Vertex::remove);
        stack.cql()
                .execute(
                        "DELETE FROM " + fixture.keyspace() + ".edgestore WHERE key = ?",
                        ((StandardJanusGraph) graph)
                                .getIDManager()
                                .getKey("nobody")
                                .asByteBuffer());
        // As another replica's capture would send it.
        ConsumerRecord<byte[], byte[]> original = new RawTopic(fixture)
                .read().stream().filter(RawTopic::isDeletion).findFirst().orElseThrow();
        ObjectNode copy = ((ObjectNode) RawTopic.value(original)).put("ts_ms", 1);
        copy.withObjectProperty("source").put("file", "CommitLog-7-1.log").put("pos", 1);
        int before = Set.copyOf(ids(feed(Map.of()))).size();
        new RawTopic(fixture).send(original.key(), copy.toString().getBytes(UTF_8));

        List<JsonNode> lines = feed(Map.of());

        assertThat(Set.copyOf(ids(lines))).hasSize(before);
        assertThat(lines)
                .filteredOn(line -> brief(line).endsWith("name Will"))
                .extracting(line -> line.at("/event/label").asText())
                .containsOnly("vertex");
        assertThat(lines).allMatch(line -> line.at("/meta/graph").asText().equals(fixture.keyspace()));
        assertThat(lines.stream().map(FeedIT::brief))
                .contains(
                        "schema set key name",
                        "schema set vertex_label person",
                        "schema set edge_label spouse",
                        "schema set index byName")
                .containsSubsequence(
                        "mutation set property name Ada",
                        "mutation set property name Augusta",
                        "mutation del property name")
                .containsSubsequence("mutation set vertex", "mutation del vertex")
                .contains("mutation set vertex ~label person", "mutation del edge spouse", "gap")
                .containsOnlyOnce("mutation set edge spouse will");
        assertThat(lines)
                .filteredOn(line -> brief(line).equals("mutation set property token t"))
                .singleElement()
                .satisfies(line -> {
                    assertThat(Instant.parse(line.at("/event/expires_at").asText()))
                            .isBetween(
                                    Instant.now().plusSeconds(3_000),
                                    Instant.now().plusSeconds(3_601));
                    assertThat(line.at("/event/label").asText()).isEqualTo("person");
                    assertThat(line.at("/event/uid_type").asText()).isEqualTo("string");
                });
        assertThat(lines)
                .filteredOn(line -> brief(line).equals("mutation del edge spouse"))
                .allMatch(line -> !line.path("event").has("relation_id"));
    }

    @Test
    void secretsStayOutEverywhereAndFiltersNarrow() {
        graph = fixture.open(Mode.CDC_ONLY);
        RandomWorkload.defineSchema(graph);
        new RandomWorkload(graph, 4).commit(80);

        assertThat(feed(Map.of()).toString()).contains("\"source\":{\"value\":\"source ", "tags 1", "\"rank\":");
        assertThat(feed(Map.of("cdc.feed.exclude-keys", "source, tags,rank")).toString())
                .contains("\"weight\":")
                .doesNotContain("source", "tags", "\"rank\"");
        assertThatThrownBy(() -> feed(Map.of("cdc.feed.exclude-keys", "sorce")))
                .hasMessageContaining("'sorce', which is not in the graph's schema. Did you mean source?");
        List<JsonNode> narrowed = feed(Map.of("cdc.feed.labels", "person,multi", "cdc.feed.keys", "age"));
        narrowed.removeIf(line -> line.path("type").asText().equals("schema"));
        assertThat(narrowed.stream().flatMap(line -> line.findValuesAsText("label").stream()))
                .containsOnly("person", "multi");
        assertThat(narrowed.stream().flatMap(line -> line.findValuesAsText("attr").stream()))
                .containsOnly("~label", "age", "multi");

        String topic = fixture.keyspace() + "-feed";
        closeLater(CdcFeed.start(graph, workerConfiguration(Map.of("cdc.feed.topic", topic))));
        awaitFed(fixture.groupId() + "-feed");
        assertThat(new RawTopic(fixture).read(topic))
                .hasSameSizeAs(feed(Map.of()))
                .allMatch(record -> new String(record.key(), UTF_8)
                        .equals(RawTopic.value(record).at("/event/uid").asText()));
    }

    @Test
    void callbackThatThrowsLosesNothing() {
        openWithSchema(Mode.CDC_ONLY);
        addVertex("name", "Ada");
        CdcFeed failing = closeLater(CdcFeed.start(
                graph,
                workerConfiguration(Map.of("cdc.feed.group-id", fixture.groupId() + "-1")),
                event -> Preconditions.checkState(!event.toString().contains("Ada"), "no")));

        assertThatThrownBy(() -> failing.ended().get(1, TimeUnit.MINUTES)).hasRootCauseMessage("no");

        assertThat(feed(Map.of()).toString()).contains("Ada");
    }

    @Test
    void everyDataTypeHasAnExactForm() throws Exception {
        graph = fixture.open(Mode.CDC_ONLY);
        Map<Object, String> forms = ImmutableMap.<Object, String>builder()
                .put("a\n\"\uD83D\uDE00", "string 'a\\n\\\"\uD83D\uDE00'")
                .put('c', "char 'c'")
                .put(true, "bool true")
                .put((byte) -1, "byte -1")
                .put((short) 2, "short 2")
                .put(3, "int 3")
                .put(Long.MAX_VALUE, "long '9223372036854775807'")
                .put(0.1f, "float 0.1")
                .put(Double.NaN, "double 'NaN'")
                .put(Double.NEGATIVE_INFINITY, "double '-Infinity'")
                .put(-0.0, "double -0.0")
                .put(Date.from(Instant.ofEpochMilli(1)), "date '1970-01-01T00:00:00.001Z'")
                .put(Instant.ofEpochSecond(0, 1), "instant '1970-01-01T00:00:00.000000001Z'")
                .put(Duration.ofNanos(1), "duration 'PT0.000000001S'")
                .put(new UUID(0, 1), "uuid '00000000-0000-0000-0000-000000000001'")
                .put(new byte[] {0, -1}, "bytes 'AP8='")
                .put(new long[] {Long.MIN_VALUE}, "long[] ['-9223372036854775808']")
                .put(new float[] {Float.NaN}, "float[] ['NaN']")
                .put(new char[] {'x'}, "char[] ['x']")
                .put(new String[] {"x"}, "string[] ['x']")
                .put(Geoshape.point(1.123456789012, 2), "geo {'type':'Point','coordinates':[2.0,1.123456789012]}")
                .put(Geoshape.box(1, 2, 3, 4), "geo {'type':'Box','coordinates':[[2.0,1.0],[4.0,3.0]]}")
                .put(
                        Geoshape.circle(1, 2, 3),
                        "geo {'type':'Circle','coordinates':[2.0,1.0],'radius_km':"
                                + Geoshape.circle(1, 2, 3).getRadius() + "}")
                .put(
                        Geoshape.fromWkt("LINESTRING(1 2, 3 4)"),
                        "geo {'type':'LineString','coordinates':[[1.0,2.0],[3.0,4.0]]}")
                .put(
                        Geoshape.fromWkt("POLYGON((0 0, 4 0, 0 4, 0 0))"),
                        "geo {'type':'Polygon','coordinates':[[[0.0,0.0],[4.0,0.0],[0.0,4.0],[0.0,0.0]]]}")
                .put(
                        new HashMap<>(Map.of(1L, "x")),
                        "map [{'key':{'value':'1','value_type':'long'},'value':'x','value_type':'string'}]")
                .put(
                        org.apache.tinkerpop.shaded.jackson.databind.node.JsonNodeFactory.instance
                                .arrayNode()
                                .add(1),
                        "json '[1]'")
                .put(TimeUnit.SECONDS, "serialized:java.util.concurrent.TimeUnit 'gw=='")
                .buildOrThrow();
        manage(mgmt -> mgmt.makePropertyKey("any")
                .dataType(Object.class)
                .cardinality(Cardinality.LIST)
                .make());
        Vertex vertex = graph.addVertex();
        forms.keySet().forEach(value -> vertex.property("any", value));
        graph.tx().commit();

        assertThat(feed(Map.of()).stream()
                        .map(line -> line.path("event"))
                        .filter(event -> event.has("value"))
                        .map(event -> event.path("value_type").asText() + " " + event.path("value")))
                .containsExactlyInAnyOrderElementsOf(
                        Collections2.transform(forms.values(), form -> form.replace('\'', '"')));
    }

    /** Everything so far, through the callback, in a new group. */
    private List<JsonNode> feed(Map<String, String> settings) {
        String group = fixture.groupId() + "-" + ++groups;
        List<JsonNode> lines = Collections.synchronizedList(new ArrayList<>());
        try (CdcFeed feed = CdcFeed.start(
                graph,
                workerConfiguration(settings).with("cdc.feed.group-id", group),
                event -> lines.add(event.tree()))) {
            awaitFed(group);
        }
        return lines;
    }

    private void awaitFed(String group) {
        fixture.awaitCaptured();
        eventually(() -> assertThat(new Offsets(stack.admin(), fixture.topic()).committed(group))
                .isEqualTo(fixture.endOffsets()));
    }

    private static List<String> ids(List<JsonNode> lines) {
        return Lists.transform(lines, line -> line.at("/meta/id").asText());
    }

    private static String brief(JsonNode line) {
        return Stream.of("/type", "/event/operation", "/event/kind", "/event/attr", "/event/value")
                .map(path -> line.at(path).asText())
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
