package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.cdc.testkit.stack.Connector;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The worker needs nothing of our launcher. */
class StockConnectorIT extends Scenario {
    @AfterEach
    void restoreConnector() {
        stack.restartCapture(Connector.OURS, Map.of());
    }

    @Test
    void indexFollowsTheGraphAndHeartbeatsReachEveryPartition() {
        // As docs/capture.md says for this connector: it starts after the table is made, and makes no topic.
        fixture.createTopic(4);
        graph = fixture.open(Mode.CDC_ONLY);
        stack.restartCapture(Connector.STOCK, Map.of());
        RandomWorkload.defineSchema(graph);
        embedWorker(graph, Map.of("cdc.worker-threads", "2", "cdc.heartbeat-ms", "200"));

        new RandomWorkload(graph, 11).commit(100);

        assertIndexEqualsGraph();
        Map<TopicPartition, Long> quiet = fixture.endOffsets();
        eventually(() -> assertThat(fixture.committedOffsets())
                .allSatisfy((partition, offset) -> assertThat(offset).isGreaterThan(quiet.get(partition))));
    }
}
