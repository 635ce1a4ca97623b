package org.janusgraph.cdc.testkit.stack;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits on a condition. */
public final class Poll {
    private static final Duration INTERVAL = Duration.ofMillis(50);

    private Poll() {}

    /** Returns whether the condition came true in time. It is tried at least once. */
    public static boolean until(Duration timeout, BooleanSupplier condition) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline >= 0) {
                return false;
            }
            sleep(INTERVAL);
        }
        return true;
    }

    public static void sleep(Duration duration) {
        Unchecked.run(() -> Thread.sleep(duration.toMillis()));
    }
}
