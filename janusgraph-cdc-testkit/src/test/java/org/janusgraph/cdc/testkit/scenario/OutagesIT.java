package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.testkit.fault.Hold;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each outage outlasts {@code max.poll.interval.ms}. The worker waits, keeps its place, and says so once. */
class OutagesIT extends Scenario {
    private static final Duration OUTAGE = Duration.ofSeconds(5);

    private HttpFaultProxy proxy;
    private ChildJvm worker;
    private Set<String> members;

    @BeforeEach
    void startWorker() throws Exception {
        openWithSchema(Mode.CDC_ONLY);
        proxy = proxy();
        Map<String, Object> impatient = new HashMap<>(proxy.graphOverrides());
        impatient.putAll(
                Map.of("index.search.elasticsearch.socket-timeout", 1_000, "storage.cql.request-timeout", 2_000));
        worker = startDaemon(impatient, Map.of("cdc.consumer.max.poll.interval.ms", "3000", "cdc.retry.limit", "1"));
        addVertex("name", "before");
        assertIndexEqualsGraph();
        members = members();
    }

    @Test
    @Tag("slow")
    void elasticsearchIsDownThenOverloadedThenSlow() throws Exception {
        proxy.refuseConnections();
        writeThroughOutage();
        proxy.reset();
        proxy.respond(request -> true, 429);
        proxy.clearRequests();
        writeThroughOutage();
        assertThat(proxy.requests()).as("retries with backoff").hasSizeBetween(5, 60);
        proxy.reset();
        proxy.delay(Duration.ofSeconds(2));
        writeThroughOutage();
        proxy.reset();

        assertRecovered("Index 'search'");
        assertThat(members()).isEqualTo(members);
    }

    @Test
    @Tag("slow")
    void cassandraIsFrozenThenDown() throws Exception {
        Hold bulk = proxy.hold(Request::isBulk);
        addVertex("name", "first");
        bulk.awaitHeld();
        addVertex("name", "second");
        fixture.awaitCaptured();
        stack.cassandra().pause();
        bulk.release();
        awaitOutput(worker, "Cassandra is unavailable");
        Thread.sleep(OUTAGE.toMillis());
        stack.cassandra().resume();
        assertRecovered("Cassandra");

        stack.cassandra().stop();
        stack.cassandra().start();
        await().pollInSameThread().ignoreExceptions().atMost(PATIENCE).until(() -> addVertex("name", "after") != null);
        assertRecovered("Cassandra");
        assertThat(members()).isEqualTo(members);
    }

    @Test
    @Tag("core")
    void kafkaIsDown() {
        stack.kafka().stop();
        addVertex("name", "during");
        awaitOutput(worker, "Kafka is unavailable");
        stack.kafka().start();

        assertRecovered("Kafka");
    }

    @Test
    @Tag("core")
    void bulkReplyThatMixesSuccessOverloadAndRefusalIsJudgedByItem() {
        AtomicInteger overloads = new AtomicInteger(3);
        proxy.failBulkItems(item -> item.text().contains("busy") && overloads.getAndDecrement() > 0, 429);
        Vertex fine = graph.addVertex("name", "fine");
        Vertex busy = graph.addVertex("name", "busy");
        Vertex refused = graph.addVertex("name", "x".repeat(40_000));
        graph.tx().commit();
        fixture.awaitConsumed(PATIENCE);

        assertThat(overloads).hasNegativeValue();
        assertThat(List.of(fine, busy))
                .noneMatch(vertex -> document("people", vertex.id()).isMissingNode());
        assertThat(deadLetters())
                .extracting(DeadLetter::subject)
                .containsExactly(refused.id().toString());
        change(refused.id(), Vertex::remove);
        assertIndexEqualsGraph();
    }

    private void writeThroughOutage() throws InterruptedException {
        for (int i = 0; i < OUTAGE.toSeconds(); i++) {
            addVertex("age", i);
            Thread.sleep(1_000);
        }
    }

    private void assertRecovered(String server) {
        assertIndexEqualsGraph();
        assertThat(deadLetters()).isEmpty();
        awaitOutput(worker, server + " is back");
        assertThat(worker.output()).containsOnlyOnce(server + " is unavailable").doesNotContain("\tat ");
    }

    private Set<String> members() throws Exception {
        return stack
                .admin()
                .describeConsumerGroups(List.of(fixture.groupId()))
                .all()
                .get()
                .get(fixture.groupId())
                .members()
                .stream()
                .map(MemberDescription::consumerId)
                .collect(Collectors.toSet());
    }
}
