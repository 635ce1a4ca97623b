package org.janusgraph.cdc.internal.worker;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/** The one meaning of lag, for the worker's metrics and for {@code status}. */
public final class Lag {
    private Lag() {}

    /**
     * @param oldest the write time of the oldest unfinished event or, if there is none, of the last finished one
     * @param heartbeatInterval zero if no heartbeats are sent
     */
    public static Duration of(Instant oldest, boolean unfinished, Duration heartbeatInterval, Instant now) {
        if (!unfinished && heartbeatInterval.isZero()) {
            return Duration.ZERO;
        }
        // The wait for the next heartbeat is no lag.
        return Comparators.max(
                Duration.ZERO, Duration.between(oldest, now).minus(unfinished ? Duration.ZERO : heartbeatInterval));
    }
}
