package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Stopwatch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.SearchBarrier;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.Report.Count;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An index that is blocked, closed or hung is reported, and holds up nothing else. */
class OneBadIndexIT extends Scenario {
    private void addPeopleWithLinks() {
        openWithSchema(Mode.CDC_ONLY);
        for (int age = 0; age < 20; age++) {
            Vertex vertex = graph.addVertex("age", age);
            vertex.addEdge("met", vertex, "weight", 1.0);
        }
        graph.tx().commit();
    }

    private void empty(String index) {
        stack.search().request("POST", fixture.esIndex(index) + "/_refresh", null);
        stack.search().request("POST", fixture.esIndex(index) + "/_delete_by_query", "{\"query\":{\"match_all\":{}}}");
    }

    @Test
    void repairMendsTheOthersAndNamesTheBlockedOrClosedIndex() {
        addPeopleWithLinks();
        String file = fixture.writeGraphProperties(Mode.CDC_OFF, Map.of()).toString();
        stack.search().request("PUT", fixture.esIndex("links") + "/_settings", "{\"index.blocks.write\":true}");

        assertThat(run(1, "repair", "--settle=0", file)).containsPattern("links: failed.*index.blocks.write");
        assertThat(stack.search().documents(fixture.esIndex("people"))).hasSize(20);

        stack.search().request("POST", fixture.esIndex("links") + "/_close", null);
        Report report = closeLater(MixedIndexRepair.of(graph)).verify(new ScanOptions().settleTime(Duration.ZERO));
        assertThat(report.examples("links")).singleElement().asString().contains("closed");
        assertThat(report.count("people", Count.HELD)).isEqualTo(20);
    }

    @Test
    void sweepPassesAClosedIndexBy() {
        addPeopleWithLinks();
        CdcIndexUpdateWorker unswept = embedWorker();
        assertIndexEqualsGraph();
        unswept.close();
        String people = fixture.esIndex("people");
        empty("people");
        stack.search().request("POST", fixture.esIndex("links") + "/_close", null);

        embedWorker(graph, Map.of("cdc.sweep.rate", "200", "cdc.sweep.pause-ms", "1000"));

        eventually(() -> assertThat(stack.search().documents(people)).hasSize(20));
    }

    @Test
    @Tag("slow")
    void hungServerShowsInStatusAndInTheLogWithin30Seconds() {
        addPeopleWithLinks();
        Path file = fixture.writeWorkerProperties(Mode.CDC_OFF, Map.of(), Map.of());
        ChildJvm worker = command("run", file.toString());
        assertIndexEqualsGraph();

        stack.elasticsearch().pause();
        Stopwatch hung = Stopwatch.createStarted();
        ChildJvm status = command("status", file.toString());
        ChildJvm latecomer = command("run", file.toString());

        assertThat(status.awaitExit(Duration.ofSeconds(30))).isOne();
        assertThat(status.output()).containsPattern("PROBLEM.*people.*no answer");
        awaitOutput(worker, "Index 'search' is unavailable");
        awaitOutput(latecomer, "Index 'search' is unavailable");
        assertThat(hung.elapsed()).isLessThan(Duration.ofSeconds(30));
        stack.elasticsearch().resume();
        awaitOutput(worker, "Index 'search' is back");
    }

    @Test
    void refusedRequestKeepsTheServersReason() {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        proxy.respond(request -> request.path().contains("/_refresh"), 403);
        SearchBarrier barrier = closeLater(new SearchBarrier(fixture.open(Mode.CDC_OFF, proxy.graphOverrides())));

        assertThatThrownBy(() -> barrier.await(List.of(addVertex("age", 1)), Duration.ofSeconds(3)))
                .hasMessageContaining("injected by the fault proxy");
    }

    @Test
    void closeEndsARepairThatIsUnderWay() {
        addPeopleWithLinks();
        try (GraphConnection connection = Graphs.borrow(graph)) {
            connection.storedSettings().requestRepair("search", "a test");
        }
        CdcIndexUpdateWorker unswept = embedWorker();
        fixture.awaitConsumed(PATIENCE);
        unswept.close();
        empty("links");
        CdcIndexUpdateWorker worker = embedWorker(graph, Map.of("cdc.sweep.rate", "200"));
        // From here, what the scan finds waits three seconds for its second look.
        Poll.until(PATIENCE, () -> !repairThreads("cdc-scan").isEmpty());
        Poll.sleep(Duration.ofMillis(1_500));

        worker.close();

        assertThat(Poll.until(
                        Duration.ofSeconds(1),
                        () -> repairThreads("cdc-(repairer|scan|confirm|sweeper)")
                                .isEmpty()))
                .as("%s", repairThreads("cdc-"))
                .isTrue();
    }

    private static List<String> repairThreads(String prefix) {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.matches(prefix + ".*"))
                .toList();
    }
}
