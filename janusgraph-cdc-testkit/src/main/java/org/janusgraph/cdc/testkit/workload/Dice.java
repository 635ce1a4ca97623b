package org.janusgraph.cdc.testkit.workload;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.janusgraph.core.PropertyKey;

/** The workload's random choices. */
final class Dice {
    // Few, so that values repeat, return, and collide in sets and sort keys.
    private static final int DISTINCT_VALUES = 5;

    private final Random random;

    Dice(long seed) {
        random = new Random(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int chances) {
        return below(chances) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    <T> Optional<T> pickAny(Iterator<? extends T> choices) {
        List<T> all = new ArrayList<>();
        choices.forEachRemaining(all::add);
        return all.isEmpty() ? Optional.empty() : Optional.of(pick(all));
    }

    Object value(PropertyKey key) {
        int n = below(DISTINCT_VALUES);
        if (key.dataType() == Integer.class) {
            return n;
        }
        return key.dataType() == Double.class ? (Object) (n + 0.5) : key.name() + " " + n;
    }
}
