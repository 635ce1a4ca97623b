package org.janusgraph.cdc;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.settings.PropertiesFile;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.feed.FeedOutput;
import org.janusgraph.cdc.internal.wiring.Feeds;
import org.janusgraph.cdc.internal.wiring.KafkaKit;
import org.jspecify.annotations.Nullable;

/**
 * The settings of {@code cdc.properties}, immutable and checked. Every factory throws
 * {@link CdcConfigurationException} with a message that names the setting and the fix.
 */
public final class CdcWorkerConfiguration {
    private final Map<String, String> properties;
    private final Path directory;
    private final WorkerSettings settings;
    private final CdcEventDecoder decoder;
    private final MeterRegistry registry;

    private CdcWorkerConfiguration(
            Map<String, String> properties, Path directory, @Nullable CdcEventDecoder decoder, MeterRegistry registry) {
        this.registry = registry;
        this.properties = Map.copyOf(properties);
        this.directory = directory;
        this.settings = KafkaKit.checkedSettings(properties);
        this.decoder = decoder != null ? decoder : newDecoder(settings.text(WorkerSettings.DECODER));
    }

    /** All that an embedded worker needs. */
    public static CdcWorkerConfiguration of(String bootstrapServers, String topics) {
        return of(
                Map.of(WorkerSettings.BOOTSTRAP_SERVERS.key(), bootstrapServers, WorkerSettings.TOPICS.key(), topics));
    }

    public static CdcWorkerConfiguration of(Map<String, String> properties) {
        return new CdcWorkerConfiguration(properties, Path.of(""), null, new CompositeMeterRegistry());
    }

    /** A relative {@code cdc.graph-config} is taken from the file's folder. */
    public static CdcWorkerConfiguration load(Path file) {
        return new CdcWorkerConfiguration(
                PropertiesFile.read(file),
                file.toAbsolutePath().resolveSibling(""),
                null,
                new CompositeMeterRegistry());
    }

    /** A copy with one more setting, such as {@code with("cdc.worker-threads", "2")}. */
    public CdcWorkerConfiguration with(String key, String value) {
        Map<String, String> changed = new HashMap<>(properties);
        changed.put(key, value);
        return new CdcWorkerConfiguration(
                changed, directory, key.equals(WorkerSettings.DECODER.key()) ? null : decoder, registry);
    }

    public CdcWorkerConfiguration withDecoder(CdcEventDecoder custom) {
        return new CdcWorkerConfiguration(properties, directory, custom, registry);
    }

    /** Where an embedded worker keeps its metrics. It removes them when it stops. */
    public CdcWorkerConfiguration withMeterRegistry(MeterRegistry custom) {
        return new CdcWorkerConfiguration(properties, directory, decoder, custom);
    }

    FeedOutput openFeedOutput() {
        return Feeds.openOutput(settings, directory);
    }

    MeterRegistry meterRegistry() {
        return registry;
    }

    /** The graph's properties file, which only a worker that is not embedded needs. */
    public Path graphConfig() {
        try {
            return directory.resolve(settings.text(WorkerSettings.GRAPH_CONFIG));
        } catch (InvalidPathException e) {
            throw new CdcConfigurationException(WorkerSettings.GRAPH_CONFIG + " is not a path: " + e.getMessage(), e);
        }
    }

    public CdcEventDecoder decoder() {
        return decoder;
    }

    WorkerSettings settings() {
        return settings;
    }

    private static CdcEventDecoder newDecoder(String className) {
        try {
            return Class.forName(className)
                    .asSubclass(CdcEventDecoder.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new CdcConfigurationException(
                    WorkerSettings.DECODER + " must name a CdcEventDecoder with a public constructor: " + e, e);
        }
    }
}
