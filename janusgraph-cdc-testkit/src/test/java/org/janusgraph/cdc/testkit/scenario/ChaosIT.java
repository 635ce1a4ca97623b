package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import org.janusgraph.cdc.testkit.chaos.Chaos;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The short form of {@code bin/chaos}. */
class ChaosIT extends Scenario {
    private static final long SEED = Long.getLong("chaos.seed", 11);

    @Test
    @Tag("slow")
    void randomFaultsUnderLoadLeaveTheIndexEqual() {
        System.out.println("Chaos seed " + SEED);
        Chaos.Result result = closeLater(new Chaos(fixture, SEED)).run(15, line -> {});

        System.out.println(result);
        assertThat(result.commits()).isGreaterThan(100);
        assertThat(result.differences()).isEmpty();
        assertThat(result.deadLetters()).isEmpty();
    }
}
