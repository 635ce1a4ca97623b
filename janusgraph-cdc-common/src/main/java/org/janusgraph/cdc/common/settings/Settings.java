package org.janusgraph.cdc.common.settings;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.janusgraph.cdc.common.CdcConfigurationException;

/** The values that a user gave, checked against the declared {@link Setting}s. */
public class Settings {
    private final List<Setting> declared;
    private final Map<String, String> given = new TreeMap<>();

    /**
     * @param libraryKeys the keys that are passed on to a library, asked only if a key is not declared
     * @param openPrefixes under these, a library passes unknown keys on to its plug-ins
     * @throws CdcConfigurationException naming the first thing that is wrong
     */
    protected Settings(
            Map<String, String> properties,
            List<Setting> declared,
            Supplier<Set<String>> libraryKeys,
            List<String> openPrefixes) {
        this.declared = declared;
        properties.forEach((key, value) -> given.put(key, value.strip()));
        Map<String, Setting> byKey = Maps.uniqueIndex(declared, Setting::key);
        given.forEach((key, value) -> {
            Setting setting = byKey.get(key);
            if (setting != null) {
                setting.check(value);
                return;
            }
            String nearest = Typos.nearest(key, Sets.union(byKey.keySet(), libraryKeys.get()));
            if (!nearest.equals(key)
                    && (openPrefixes.stream().noneMatch(key::startsWith) || Typos.isSlipFor(key, nearest))) {
                throw new CdcConfigurationException("Unknown setting " + key + ". Did you mean " + nearest + "?");
            }
        });
    }

    /** Whether the user gave it. */
    public final boolean has(Setting setting) {
        return given.containsKey(setting.key());
    }

    public final String text(Setting setting) {
        String value = given.getOrDefault(setting.key(), setting.defaultValue());
        if (value == null) {
            throw new CdcConfigurationException("The required setting " + setting + " is missing.");
        }
        return value;
    }

    public final int number(Setting setting) {
        return Integer.parseInt(text(setting));
    }

    public final Duration millis(Setting setting) {
        return Duration.ofMillis(number(setting));
    }

    public final List<String> list(Setting setting) {
        return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text(setting));
    }

    /** Every value under the prefix, given or default, by the rest of its key. */
    public final Map<String, String> under(String prefix) {
        Map<String, String> all = new TreeMap<>(given);
        for (Setting setting : declared) {
            if (setting.defaultValue() != null && (setting.isFixed() || !has(setting))) {
                all.put(setting.key(), setting.defaultValue());
            }
        }
        return all.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix))
                .collect(Collectors.toMap(entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
    }
}
