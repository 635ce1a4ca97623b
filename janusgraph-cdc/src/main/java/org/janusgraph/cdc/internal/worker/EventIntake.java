package org.janusgraph.cdc.internal.worker;

import java.time.Duration;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.source.Delivery;
import org.janusgraph.cdc.internal.source.Source;
import org.jspecify.annotations.Nullable;

/** Takes one source's deliveries, and puts the work that each calls for into the buffer. */
public final class EventIntake implements Task {
    private static final Duration TICK = Duration.ofMillis(100);

    /** Work that the buffer had no room for. */
    private @Nullable PendingWork waiting;

    private boolean moreToCome;
    private final Retrier retrier;
    private final Source source;
    private final SourceChecks checks;
    private final DeliveryReader reader;
    private final WorkBuffer buffer;

    public EventIntake(Retrier retrier, Source source, SourceChecks checks, DeliveryReader reader, WorkBuffer buffer) {
        this.retrier = retrier;
        this.source = source;
        this.checks = checks;
        this.reader = reader;
        this.buffer = buffer;
    }

    @Override
    public Duration step() {
        Delivery delivery = waiting == null ? source.take(TICK) : null;
        retrier.run(() -> checks.run(delivery != null));
        if (delivery != null) {
            waiting = retrier.get(() -> reader.workFor(delivery));
            moreToCome = delivery.hasBacklog();
            source.requireRightEvents();
        }
        if (waiting != null && !buffer.offer(waiting, moreToCome)) {
            return TICK;
        }
        waiting = null;
        return Duration.ZERO;
    }
}
