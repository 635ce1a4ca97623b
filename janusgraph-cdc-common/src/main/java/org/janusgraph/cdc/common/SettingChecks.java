package org.janusgraph.cdc.common;

import com.google.common.collect.Range;
import com.google.common.primitives.Ints;
import java.util.List;

/** Checks of one setting's value. Each throws a {@link CdcConfigurationException} that names the key. */
public final class SettingChecks {
    private SettingChecks() {}

    public static void requireRange(String key, String value, Range<Integer> range) {
        Integer number = Ints.tryParse(value);
        if (number == null || !range.contains(number)) {
            throw new CdcConfigurationException(String.format(
                    "%s must be a whole number from %d to %d, but is '%s'.",
                    key, range.lowerEndpoint(), range.upperEndpoint(), value));
        }
    }

    /** @param allowed the spellings of the one value that is safe, or none if any value is */
    public static void requireFixed(String key, String value, List<String> allowed, String otherwise) {
        if (!allowed.isEmpty() && allowed.stream().noneMatch(value::equalsIgnoreCase)) {
            throw new CdcConfigurationException(
                    key + " can only be " + allowed.get(0) + " here. Remove it. " + otherwise);
        }
    }
}
