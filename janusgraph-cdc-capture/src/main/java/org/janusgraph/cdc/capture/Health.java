package org.janusgraph.cdc.capture;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.janusgraph.cdc.common.Metric;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether capture moves, and how far behind it is. It answers while the loop is blocked. */
final class Health {
    private static final Logger LOG = LoggerFactory.getLogger(Health.class);

    private final Duration stall;
    private volatile long movedNanos = System.nanoTime();
    private volatile Instant currentAsOf = Instant.now();
    private volatile String waitingFor = "Cassandra";
    private volatile @Nullable String failure;
    private volatile @Nullable String unreadable;

    Health(Duration stall, MeterRegistry registry) {
        this.stall = stall;
        Metric.CAPTURE_HEALTHY.gauge(registry, Tags.empty(), () -> problem().isEmpty() ? 1 : 0);
        Metric.CAPTURE_LAG.gauge(
                registry,
                Tags.empty(),
                () -> Duration.between(currentAsOf, Instant.now()).toMillis() / 1000.0);
    }

    Optional<String> problem() {
        Duration still = Duration.ofNanos(System.nanoTime() - movedNanos);
        return still.compareTo(stall) < 0
                ? Optional.ofNullable(unreadable)
                : Optional.of("Stuck for " + still.toSeconds() + " s: "
                        + Objects.requireNonNullElse(failure, "waiting for " + waitingFor));
    }

    void waitingFor(String what) {
        waitingFor = what;
    }

    void failed(String reason) {
        if (failure == null) {
            LOG.warn("Waiting, and nothing is lost: {}", reason);
        }
        failure = reason;
    }

    void moved() {
        if (failure != null) {
            LOG.info("Moving again");
        }
        failure = null;
        movedNanos = System.nanoTime();
    }

    /** @param reason why new writes cannot be read, or null if they can */
    void unreadable(@Nullable String reason) {
        unreadable = reason;
    }

    void currentAsOf(Instant time) {
        currentAsOf = time;
    }
}
