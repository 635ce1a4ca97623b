package org.janusgraph.cdc.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the key that the user probably meant. */
final class Typos {
    private Typos() {}

    static String nearest(String typed, Collection<String> known) {
        return Collections.min(known, Comparator.comparing(key -> distance(typed, key)));
    }

    static int distance(String typed, String key) {
        return LevenshteinDistance.getDefaultInstance().apply(typed, key);
    }

    static CdcConfigurationException unknownKey(String typed, String meant) {
        return new CdcConfigurationException(String.format("Unknown setting %s. Did you mean %s?", typed, meant));
    }
}
