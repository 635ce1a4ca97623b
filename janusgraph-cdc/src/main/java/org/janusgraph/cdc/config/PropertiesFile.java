package org.janusgraph.cdc.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a UTF-8 properties file. */
public final class PropertiesFile {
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
        return Maps.fromProperties(properties);
    }
}
