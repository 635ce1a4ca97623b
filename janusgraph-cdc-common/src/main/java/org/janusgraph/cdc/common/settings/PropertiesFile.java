package org.janusgraph.cdc.common.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.text.StringSubstitutor;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.jspecify.annotations.Nullable;

/** Reads a UTF-8 properties file, whose values can come from {@code ${env:NAME}} and {@code ${file:UTF-8:path}}. */
public final class PropertiesFile {
    private static final String ENVIRONMENT = "env:";
    private static final String FILE = "file:UTF-8:";

    private PropertiesFile() {}

    public static Map<String, String> read(Path file) {
        Properties properties = new Properties();
        try (Reader in =
                new InputStreamReader(BOMInputStream.builder().setPath(file).get(), UTF_8)) {
            properties.load(in);
        } catch (NoSuchFileException e) {
            throw new CdcConfigurationException("The file " + file + " does not exist.", e);
        } catch (IOException | IllegalArgumentException e) {
            throw new CdcConfigurationException("Cannot read " + file + ": " + e.getMessage(), e);
        }
        return Map.copyOf(Maps.transformEntries(
                Maps.fromProperties(properties),
                (key, value) -> new StringSubstitutor(reference -> resolve(key, reference, file))
                        .setDisableSubstitutionInValues(true)
                        .replace(value)
                        .strip()));
    }

    /** Null leaves the reference as it is, for Kafka's own config providers. */
    private static @Nullable String resolve(String key, String reference, Path from) {
        if (reference.startsWith(ENVIRONMENT)) {
            String value = System.getenv(reference.substring(ENVIRONMENT.length()));
            if (value == null) {
                throw new CdcConfigurationException(key + " refers to " + reference + ", which is not set.");
            }
            return value;
        }
        try {
            return reference.startsWith(FILE)
                    ? Files.readString(from.resolveSibling(reference.substring(FILE.length())))
                            .strip()
                    : null;
        } catch (IOException | InvalidPathException e) {
            throw new CdcConfigurationException(key + " refers to a file that cannot be read: " + e, e);
        }
    }
}
