package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Layout;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Node;
import org.janusgraph.cdc.testkit.stack.On;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is streamed to a new node must not go through its commit log, or wait for its capture. */
@Tag("slow")
@On(Layout.GROWING)
class JoiningNodeIT extends Scenario {
    @Test
    void nodeJoinsWithMoreDataThanItsCdcRawHoldsAndRowsLargerThanAMutation() {
        openWithSchema(Mode.CDC_ONLY);
        for (int i = 0; i < 4; i++) {
            Object album = addVertex("name", "album " + i);
            for (int photo = 0; photo < 25; photo++) {
                String key = "photo" + photo;
                change(album, vertex -> vertex.property(key, noise(1_000_000)));
            }
        }

        Node joined = stack.joinNode(Map.of("cdc_total_space", "96MiB"));

        for (int i = 0; i < 20; i++) {
            addVertex("name", "later " + i);
        }
        embedWorker();
        Oracle.awaitIndexEqualsGraph(graph, fixture, PATIENCE);
        assertThat(run(1, "doctor", workerProperties(Map.of(), Map.of()).toString()))
                .contains("OK    nodes     2 in reach");
        joined.capture().kill();
        assertThat(run(1, "doctor", workerProperties(Map.of(), Map.of()).toString()))
                .contains("no capture runs on [127.0.0.2]");
    }
}
