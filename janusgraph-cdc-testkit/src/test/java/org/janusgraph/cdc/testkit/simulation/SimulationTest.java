package org.janusgraph.cdc.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final int SEEDS = 600;

    @Test
    void indexComesToEqualTheGraphUnderEverySeed() {
        LongStream.range(0, SEEDS).parallel().forEach(seed -> Simulation.run(seed, line -> {}));
    }

    @Test
    void seedReplaysExactly() {
        List<Long> traces = LongStream.range(0, 20)
                .mapToObj(seed -> Simulation.run(seed, line -> {}))
                .toList();

        assertThat(LongStream.range(0, 20).mapToObj(seed -> Simulation.run(seed, line -> {})))
                .containsExactlyElementsOf(traces)
                .doesNotHaveDuplicates();
    }
}
