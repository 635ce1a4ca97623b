package org.janusgraph.cdc.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AdaptiveBatchSizeTest {
    private final AdaptiveBatchSize portion = new AdaptiveBatchSize(1_000, 20, 500);

    @Test
    void growsOnlyAsFarAsItsSampleBearsOut() {
        portion.follow(1, 1);
        portion.follow(1, 1);
        assertThat(portion.size()).isEqualTo(20);
        portion.follow(20, 20);
        assertThat(portion.size()).isEqualTo(160);
        portion.follow(160, 160);
        assertThat(portion.size()).isEqualTo(500);
    }

    @Test
    void shrinksAtOnceButNeverToNothing() {
        portion.follow(20, 1_000_000);
        assertThat(portion.size()).isOne();
    }
}
