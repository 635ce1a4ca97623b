package org.janusgraph.cdc.common.settings;

import com.google.common.collect.Range;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Objects;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.jspecify.annotations.Nullable;

/** One key of a properties file, with its default and the values that it takes. */
public final class Setting {
    private final String key;
    private final @Nullable String defaultValue;
    private final @Nullable Range<Integer> range;
    private final List<String> allowed;

    private Setting(String key, @Nullable String defaultValue, @Nullable Range<Integer> range, List<String> allowed) {
        this.key = key;
        this.defaultValue = defaultValue;
        this.range = range;
        this.allowed = allowed;
    }

    public static Setting text(String key) {
        return new Setting(key, null, null, List.of());
    }

    public static Setting text(String key, String defaultValue) {
        return new Setting(key, defaultValue, null, List.of());
    }

    public static Setting number(String key, @Nullable Integer defaultValue, int min, int max) {
        return new Setting(key, Objects.toString(defaultValue, null), Range.closed(min, max), List.of());
    }

    /** One that the guarantee rests on. The user can give only a value that means the same as the first. */
    public static Setting fixed(String key, String... spellings) {
        return new Setting(key, spellings[0], null, List.of(spellings));
    }

    public String key() {
        return key;
    }

    public @Nullable String defaultValue() {
        return defaultValue;
    }

    public boolean isFixed() {
        return !allowed.isEmpty();
    }

    /** @throws CdcConfigurationException naming the key */
    public void check(String value) {
        if (value.isEmpty()) {
            throw new CdcConfigurationException(key + " is empty. Give it a value.");
        }
        if (isFixed() && allowed.stream().noneMatch(value::equalsIgnoreCase)) {
            throw new CdcConfigurationException(
                    key + " can only be " + defaultValue + " here. Remove it. Another value could lose changes.");
        }
        Integer number = Ints.tryParse(value);
        if (range != null && (number == null || !range.contains(number))) {
            throw new CdcConfigurationException(String.format(
                    "%s must be a whole number from %d to %d, but is '%s'.",
                    key, range.lowerEndpoint(), range.upperEndpoint(), value));
        }
    }

    @Override
    public String toString() {
        return key;
    }
}
