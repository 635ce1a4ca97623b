package org.janusgraph.cdc.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.junit.jupiter.api.Test;

class RetrierTest {
    private static final Duration BRIEF = Duration.ofMillis(2);

    private final AtomicInteger attempts = new AtomicInteger();

    @Test
    void slowAttemptsCountAgainstThePatience() {
        Retrier retrier = new Retrier(SystemEnvironment.INSTANCE, 0, BRIEF, BRIEF, Duration.ofMillis(100));

        assertThatThrownBy(() -> retrier.run(() -> {
                    attempts.incrementAndGet();
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(60));
                    throw new OutageException("Index", "hangs");
                }))
                .isInstanceOf(OutageException.class);

        assertThat(attempts.get()).isLessThanOrEqualTo(3);
    }

    @Test
    void outageEndsHoweverItsWaitEnds() {
        Retrier retrier = new Retrier(SystemEnvironment.INSTANCE, 0, BRIEF, BRIEF, Duration.ofMinutes(1));

        assertThatThrownBy(() -> retrier.run(() -> {
                    throw attempts.incrementAndGet() == 1
                            ? new OutageException("Index", "is down")
                            : new UnreadableException("is back, with a bad value");
                }))
                .isInstanceOf(UnreadableException.class);

        assertThat(retrier.outages()).isEmpty();
    }

    @Test
    void outageLastsWhileAnybodyWaitsForIt() {
        Retrier retrier = new Retrier(SystemEnvironment.INSTANCE, 0, BRIEF, BRIEF, Duration.ofMinutes(1));
        retrier.report(new OutageException("Index", "is down"));

        retrier.run(() -> {
            if (attempts.incrementAndGet() == 1) {
                throw new OutageException("Index", "is down");
            }
        });

        assertThat(retrier.outages()).hasSize(1);
    }
}
