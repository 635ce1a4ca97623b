package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.janusgraph.cdc.testkit.fault.Hold;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.fault.Request;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.workload.RandomWorkload;
import org.janusgraph.core.schema.SchemaStatus;
import org.janusgraph.graphdb.database.management.ManagementSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KilledWorkersIT extends Scenario {
    @Test
    @Tag("core")
    void nothingIsLostAndANewIndexStillRegisters() throws Exception {
        graph = fixture.open(Mode.CDC_ONLY, Map.of("log.janusgraph.read-interval", 200));
        RandomWorkload.defineSchema(graph);
        RandomWorkload workload = new RandomWorkload(graph, 4);
        // A fixed member id lets each successor take over at once.
        Map<String, String> member = Map.of("cdc.consumer.group.instance.id", "only");
        for (int kills = 0; kills < 2; kills++) {
            Map<TopicPartition, Long> before = fixture.committedOffsets();
            HttpFaultProxy proxy = proxy();
            ChildJvm worker = startDaemon(proxy.graphOverrides(), member);
            await().pollInSameThread().atMost(PATIENCE).until(() -> {
                workload.commit(3);
                return !fixture.committedOffsets().equals(before);
            });
            // It dies with work in hand that never lands, and with every chance to commit its offsets.
            Hold lost = proxy.hold(Request::isBulk);
            workload.commit(30);
            lost.awaitHeld();
            fixture.awaitCaptured();
            worker.kill();
            proxy.close();
        }
        embedWorker(graph, member);
        assertIndexEqualsGraph();

        graph.tx().rollback();
        manage(mgmt -> {
            assertThat(mgmt.getOpenInstances()).hasSize(1);
            mgmt.buildIndex("remarks", Edge.class)
                    .addKey(mgmt.getPropertyKey("remark"))
                    .buildMixedIndex("search");
        });
        assertThat(ManagementSystem.awaitGraphIndexStatus(graph, "remarks")
                        .status(SchemaStatus.REGISTERED)
                        .call()
                        .getSucceeded())
                .isTrue();
    }
}
