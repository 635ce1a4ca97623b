package org.janusgraph.cdc.testkit.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.core.JanusGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedStack.class)
class StackIT {
    @Test
    void everyCellOfACommitIsInKafkaOnceCaptured(GraphFixture fixture) {
        JanusGraph graph = fixture.open(Mode.DUAL);
        fixture.awaitCaptured();
        long before = records(fixture);

        for (int i = 0; i < 100; i++) {
            graph.addVertex();
        }
        graph.tx().commit();
        fixture.awaitCaptured();

        int probes = 12;
        assertThat(records(fixture) - before).isEqualTo(100 + probes);
    }

    @Test
    void aGraphIsConsumedOnlyWhenItsGroupHasCommittedEverything(Stack stack, GraphFixture fixture) throws Exception {
        fixture.open(Mode.DUAL);
        assertThatThrownBy(() -> fixture.awaitConsumed(Duration.ZERO))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(fixture.groupId());

        Map<TopicPartition, OffsetAndMetadata> pastNextProbe = new HashMap<>();
        fixture.endOffsets().forEach((partition, end) -> pastNextProbe.put(partition, new OffsetAndMetadata(end + 1)));
        stack.admin()
                .alterConsumerGroupOffsets(fixture.groupId(), pastNextProbe)
                .all()
                .get();
        fixture.awaitConsumed(Duration.ofSeconds(10));

        assertThat(fixture.committedOffsets()).hasSize(12).isEqualTo(fixture.endOffsets());
    }

    private static long records(GraphFixture fixture) {
        return fixture.endOffsets().values().stream().mapToLong(Long::longValue).sum();
    }
}
