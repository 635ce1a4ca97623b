package org.janusgraph.cdc.common.settings;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the key that the user probably meant. */
public final class Typos {
    private static final int SLIP_DISTANCE = 2;

    private Typos() {}

    /** Kafka passes unknown keys on to plug-ins, so there only one this close to a real key counts as a typo. */
    static boolean isSlipFor(String typed, String key) {
        return !typed.equals(key) && distance(typed, key) <= SLIP_DISTANCE;
    }

    public static String nearest(String typed, Collection<String> known) {
        return Collections.min(known, Comparator.comparing(key -> distance(typed, key)));
    }

    private static int distance(String typed, String key) {
        return LevenshteinDistance.getDefaultInstance().apply(typed, key);
    }
}
