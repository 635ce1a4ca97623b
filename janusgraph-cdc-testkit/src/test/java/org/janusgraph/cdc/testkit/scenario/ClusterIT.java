package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Layout;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.On;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.janusgraph.cdc.testkit.stack.Server;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Three nodes with replication factor 3, a capture on each, and two workers with the sweep off. */
@Tag("slow")
@On(Layout.CLUSTER)
class ClusterIT extends Scenario {
    private final AtomicInteger commits = new AtomicInteger();
    private volatile boolean writing = true;

    @Test
    void nodeCaptureAndWorkerAreKilledInTurnUnderLoad() {
        graph = fixture.open(
                Mode.CDC_ONLY,
                Map.of(
                        "storage.cql.request-timeout",
                        60_000,
                        "ids.authority.wait-time",
                        500,
                        "storage.lock.wait-time",
                        500));
        RandomWorkload.defineSchema(graph);
        ChildJvm victim = startDaemon(Map.of(), Map.of());
        ChildJvm survivor = startDaemon(Map.of(), Map.of());
        fixture.awaitConsumed(PATIENCE);
        List<CompletableFuture<Void>> writers =
                Stream.of(21, 22).map(this::startWriter).toList();
        closeLater(() -> writing = false);

        for (Server server :
                List.of(stack.nodes().get(1).cassandra(), stack.nodes().get(2).capture())) {
            awaitMoreCommits();
            server.kill();
            awaitMoreCommits();
            server.start();
        }
        awaitMoreCommits();
        victim.kill();
        awaitMoreCommits();
        ChildJvm successor = startDaemon(Map.of(), Map.of());
        awaitOutput(successor, "Consuming");
        awaitMoreCommits();
        writing = false;
        writers.forEach(CompletableFuture::join);

        assertIndexEqualsGraph();
        assertThat(deadLetters()).isEmpty();
        assertThat(List.of(survivor, successor))
                .allMatch(ChildJvm::isAlive)
                .noneMatch(worker -> worker.output().contains("repair is needed"));
        System.out.println(commits + " commits, " + Oracle.expectation(graph).size() + " documents");
    }

    private void awaitMoreCommits() {
        int target = commits.get() + 100;
        await().atMost(PATIENCE.multipliedBy(2)).until(() -> commits.get() >= target);
    }

    private CompletableFuture<Void> startWriter(int seed) {
        RandomWorkload workload = new RandomWorkload(graph, seed);
        return CompletableFuture.runAsync(
                () -> {
                    while (writing) {
                        workload.commit();
                        commits.incrementAndGet();
                        Poll.sleep(Duration.ofMillis(30));
                    }
                },
                task -> new Thread(task, "writer").start());
    }
}
