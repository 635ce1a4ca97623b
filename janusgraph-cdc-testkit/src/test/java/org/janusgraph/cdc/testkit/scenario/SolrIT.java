package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Layout;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.On;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
@On(Layout.SOLR)
class SolrIT extends Convergence {
    @Test
    void daemonWaitsOutAnOutageAndSetsARefusedDocumentAside() {
        graph = fixture.open(Mode.CDC_ONLY);
        RandomWorkload.defineSchema(graph);
        ChildJvm worker = startDaemon(Map.of(), Map.of());
        assertIndexEqualsGraph();

        stack.solr().orElseThrow().kill();
        new RandomWorkload(graph, 3).commit(20);
        awaitOutput(worker, "Index 'search' is unavailable");
        stack.solr().orElseThrow().start();
        assertIndexEqualsGraph();

        Object tooLong = addVertex("tags", "hush".repeat(10_000));
        fixture.awaitConsumed(PATIENCE);
        assertThat(deadLetters()).extracting(DeadLetter::subject).containsOnly(tooLong.toString());
        assertThat(worker.output()).doesNotContain("hush");
    }
}
