package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Commands;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Text that the graph stores in a few hundred bytes, and that together is more than the heap. */
class LargeDocumentsIT extends Scenario {
    /** An ideographic space takes two bytes in a string, and three in a request. */
    private static final String TEXT = "long" + "\u3000".repeat(250_000);

    @Test
    @Tag("slow")
    void workerVerifyAndRepairCopeInASmallHeap() {
        graph = fixture.open(Mode.CDC_ONLY);
        manage(mgmt -> mgmt.buildIndex("notes", Edge.class)
                .addKey(key(mgmt, "text", String.class))
                .buildMixedIndex("search"));
        // In one row, so that a scan meets them in few pages.
        Object hub = addVertex();
        change(
                hub,
                vertex ->
                        IntStream.range(0, 300).forEach(n -> vertex.addEdge("wrote", graph.addVertex(), "text", TEXT)));
        fixture.awaitCaptured();
        String file = fixture.writeGraphProperties(Mode.CDC_OFF, Map.of()).toString();

        ChildJvm worker =
                inSmallHeap("run", workerProperties(Map.of(), Map.of()).toString());
        eventually(() -> assertThat(stack.search()
                        .request("GET", fixture.esIndex("notes") + "/_count", null)
                        .path("count")
                        .asInt())
                .as(worker.output())
                .isEqualTo(300));
        worker.kill();
        assertThat(outputOf(0, inSmallHeap("verify", "--settle=0", file))).contains("300 expected");

        change(hub, Vertex::remove);
        assertThat(outputOf(0, inSmallHeap("repair", "--settle=0", "--allow-mass-delete", file)))
                .contains("0 expected, 300 orphaned");
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }

    private ChildJvm inSmallHeap(String... args) {
        return closeLater(Commands.janusgraphCdc(newLog(), args)
                .environment("JANUSGRAPH_CDC_OPTS", "-Xmx96m")
                .start());
    }
}
