package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.cql.Row;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.awaitility.core.ThrowingRunnable;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.CdcWorkerConfiguration;
import org.janusgraph.cdc.inspect.WorkerSetup;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Commands;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Offsets;
import org.janusgraph.cdc.testkit.stack.SharedStack;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.janusgraph.cdc.testkit.stack.Unchecked;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.Multiplicity;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.core.schema.Mapping;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** What every scenario shares: a graph on the real stack, workers that are always stopped, and one assertion. */
@ExtendWith(SharedStack.class)
abstract class Scenario {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Lets a killed worker's partitions move on soon. The sweep is off, so that it cannot hide a broken guard. */
    static final Map<String, String> QUICK = Map.of(
            "cdc.sweep.rate",
            "0",
            "cdc.consumer.session.timeout.ms",
            "6000",
            "cdc.retry.initial-wait-ms",
            "50",
            "cdc.retry.max-wait-ms",
            "500");

    GraphFixture fixture;
    Stack stack;
    JanusGraph graph;

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    @BeforeEach
    void useFixture(GraphFixture captured) {
        fixture = captured;
        stack = captured.stack();
    }

    @AfterEach
    void closeResources() throws Exception {
        while (!resources.isEmpty()) {
            resources.pop().close();
        }
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        resources.push(resource);
        return resource;
    }

    HttpFaultProxy proxy() {
        return closeLater(HttpFaultProxy.start(stack.elasticsearch().port()));
    }

    /** Vertex index "people" on name, age and the LIST tags; edge index "links" on weight; a SIMPLE label "knows". */
    void openWithSchema(Mode mode, Map<String, ?> overrides) {
        graph = fixture.open(mode, overrides);
        manage(mgmt -> {
            mgmt.makeEdgeLabel("knows").multiplicity(Multiplicity.SIMPLE).make();
            mgmt.makeEdgeLabel("met").make();
            mgmt.buildIndex("people", Vertex.class)
                    .addKey(key(mgmt, "name", String.class), Mapping.STRING.asParameter())
                    .addKey(key(mgmt, "age", Integer.class))
                    .addKey(mgmt.makePropertyKey("tags")
                            .dataType(String.class)
                            .cardinality(Cardinality.LIST)
                            .make())
                    .buildMixedIndex("search");
            mgmt.buildIndex("links", Edge.class)
                    .addKey(key(mgmt, "weight", Double.class))
                    .buildMixedIndex("search");
        });
    }

    void openWithSchema(Mode mode) {
        openWithSchema(mode, Map.of());
    }

    static PropertyKey key(JanusGraphManagement mgmt, String name, Class<?> type) {
        return mgmt.makePropertyKey(name).dataType(type).make();
    }

    void manage(Consumer<JanusGraphManagement> changes) {
        JanusGraphManagement mgmt = graph.openManagement();
        changes.accept(mgmt);
        mgmt.commit();
    }

    /** Commits a new vertex, and returns its id. */
    Object addVertex(Object... keyValues) {
        Vertex vertex = graph.addVertex(keyValues);
        graph.tx().commit();
        return vertex.id();
    }

    /** Bytes that do not compress. */
    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        ThreadLocalRandom.current().nextBytes(bytes);
        return bytes;
    }

    void change(Object vertexId, Consumer<Vertex> change) {
        change.accept(graph.vertices(vertexId).next());
        graph.tx().commit();
    }

    CdcWorkerConfiguration workerConfiguration(Map<String, String> extra) {
        return CdcWorkerConfiguration.load(workerProperties(Map.of(), extra));
    }

    /** The worker's file never enables CDC: it has to learn that from the writers. */
    Path workerProperties(Map<String, ?> graphOverrides, Map<String, String> extra) {
        Map<String, String> settings = new HashMap<>(QUICK);
        settings.putAll(extra);
        return fixture.writeWorkerProperties(Mode.CDC_OFF, graphOverrides, settings);
    }

    CdcIndexUpdateWorker embedWorker() {
        return embedWorker(graph, Map.of());
    }

    CdcIndexUpdateWorker embedWorker(JanusGraph on, Map<String, String> extra) {
        return closeLater(CdcIndexUpdateWorker.start(on, workerConfiguration(extra)));
    }

    /** A worker on an instance of its own, whose index traffic alone goes through the proxy. */
    CdcIndexUpdateWorker embedWorkerBehind(HttpFaultProxy proxy, Map<String, String> extra) {
        return embedWorker(fixture.open(Mode.CDC_OFF, proxy.graphOverrides()), extra);
    }

    ChildJvm startDaemon(Map<String, ?> graphOverrides, Map<String, String> extra) {
        return command("run", workerProperties(graphOverrides, extra).toString());
    }

    ChildJvm command(String... args) {
        return closeLater(Commands.janusgraphCdc(newLog(), args).start());
    }

    /** Returns the output of a command that must end with that code. */
    String run(int exitCode, String... args) {
        return outputOf(exitCode, command(args));
    }

    static String outputOf(int exitCode, ChildJvm command) {
        assertThat(command.awaitExit(PATIENCE)).as(command.output()).isEqualTo(exitCode);
        return command.output();
    }

    Path newLog() {
        return Unchecked.get(() -> Files.createDirectories(
                        stack.workDir().resolve("graphs").resolve(fixture.keyspace())))
                .resolve(UUID.randomUUID() + ".log");
    }

    static void awaitOutput(ChildJvm process, String text) {
        eventually(() -> assertThat(process.output()).contains(text));
    }

    static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread().atMost(PATIENCE).untilAsserted(assertion);
    }

    /** The document as it is now, or a missing node. */
    JsonNode document(String index, Object elementId) {
        String path = "/" + fixture.esIndex(index) + "/_doc/" + IndexRecordUtil.element2String(elementId);
        return stack.search().exists(path)
                ? stack.search().request("GET", path, null).path("_source")
                : MissingNode.getInstance();
    }

    List<DeadLetter> deadLetters() {
        try (DeadLetters topic =
                WorkerSetup.load(workerProperties(Map.of(), Map.of())).openDeadLetters()) {
            return topic.read().stream().map(DeadLetters.Problem::letter).toList();
        }
    }

    /** Committed offsets mean finished work, so once they are all in, the index gets no more time. */
    void assertIndexEqualsGraph() {
        fixture.awaitConsumed(PATIENCE);
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    /** Gives every cell that has a time to live only a few more seconds. So no test has to be quick to see one alive. */
    void shortenTimesToLive() {
        String table = fixture.keyspace() + ".edgestore";
        for (Row cell : stack.cql()
                .execute("SELECT key, column1, value, TTL(value) FROM " + table)
                .all()) {
            if (!cell.isNull(3)) {
                stack.cql()
                        .execute(
                                "INSERT INTO " + table + " (key, column1, value) VALUES (?, ?, ?) USING TTL 5",
                                cell.getByteBuffer(0),
                                cell.getByteBuffer(1),
                                cell.getByteBuffer(2));
            }
        }
        fixture.awaitConsumed(PATIENCE);
    }

    /** Call it once the worker is known to have met the work. It commits finished work within a second. */
    void assertOffsetsAreHeld(Map<TopicPartition, Long> endsAfterTheWork) {
        await().pollInSameThread()
                .during(Duration.ofSeconds(2))
                .atMost(PATIENCE)
                .until(() -> {
                    Map<TopicPartition, Long> committed = fixture.committedOffsets();
                    assertThat(endsAfterTheWork)
                            .anySatisfy((partition, end) -> assertThat(committed.getOrDefault(partition, 0L))
                                    .isLessThan(end));
                    return true;
                });
    }

    /** Where each partition ends once it has all that was committed so far. */
    Map<TopicPartition, Long> capturedEnds() {
        fixture.awaitCaptured();
        return fixture.endOffsets();
    }

    /** The list of dead letters would not show one that was sent and then resolved. */
    void assertNoLetterWasEverSent() {
        String topic = WorkerSetup.load(workerProperties(Map.of(), Map.of()))
                .settings()
                .deadLetterTopic();
        assertThat(new Offsets(stack.admin(), topic).ends().values()).allMatch(end -> end == 0);
    }
}
