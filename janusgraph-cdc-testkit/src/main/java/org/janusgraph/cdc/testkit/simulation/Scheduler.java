package org.janusgraph.cdc.testkit.simulation;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The virtual clock, and all that is to happen, on one thread. Code that has to wait calls {@link #runUntil}, which does
 * other things meanwhile. So any call to a server can have whole steps of other workers in the middle of it.
 */
final class Scheduler {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private record Event(long time, long number, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(number, other.number);
        }
    }

    final Random random;
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final Consumer<String> log;
    private long nanos;
    private long scheduled;
    private long trace;

    Scheduler(long seed, Consumer<String> log) {
        // Neighbouring seeds would begin with nearly the same numbers.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.log = log;
    }

    long nanos() {
        return nanos;
    }

    Instant now() {
        return START.plusNanos(nanos);
    }

    boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    Duration upTo(int millis) {
        return Duration.ofMillis(random.nextInt(millis + 1));
    }

    void after(Duration delay, Runnable action) {
        events.add(new Event(nanos + delay.toNanos(), scheduled++, action));
    }

    void pass(Duration time) {
        runUntil(() -> false, time);
    }

    void runUntil(BooleanSupplier done, Duration timeout) {
        long deadline = nanos + Comparators.min(timeout, Duration.ofDays(1)).toNanos();
        while (!done.getAsBoolean()) {
            if (events.isEmpty() || events.element().time() > deadline) {
                nanos = Math.max(nanos, deadline);
                return;
            }
            Event next = events.remove();
            nanos = Math.max(nanos, next.time());
            next.action().run();
        }
    }

    /** Enters something into the story of this run. */
    void note(String what) {
        trace = (trace * 31 + nanos) * 31 + what.hashCode();
        log.accept(nanos / 1_000_000 + " ms  " + what);
    }

    /** Equal for two runs only if the same things happened at the same times. */
    long trace() {
        return trace;
    }
}
