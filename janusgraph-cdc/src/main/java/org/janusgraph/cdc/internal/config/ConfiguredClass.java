package org.janusgraph.cdc.internal.config;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The class that one of JanusGraph's {@code backend} settings names, found without making an instance of it. */
public final class ConfiguredClass {
    private ConfiguredClass() {}

    /** Empty if it is not on the classpath. */
    public static Optional<Class<?>> of(String setting, Map<String, String> shorthands) {
        try {
            return Optional.of(Class.forName(
                    shorthands.getOrDefault(setting.toLowerCase(Locale.ROOT), setting),
                    false,
                    ConfiguredClass.class.getClassLoader()));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }
}
