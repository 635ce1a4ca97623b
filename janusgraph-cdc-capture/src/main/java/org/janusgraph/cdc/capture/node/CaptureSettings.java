package org.janusgraph.cdc.capture.node;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Range;
import io.debezium.config.Configuration;
import io.debezium.config.Field;
import io.debezium.connector.cassandra.CassandraConnectorConfig;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.PropertiesFile;
import org.janusgraph.cdc.common.SettingChecks;
import org.janusgraph.cdc.common.Topics;
import org.janusgraph.cdc.common.Typos;

/** {@code capture.properties}: Debezium's keys, checked, over fast and safe defaults. */
public final class CaptureSettings {
    public static final String CASSANDRA_CONFIG = "cassandra.config";
    public static final String DRIVER_CONFIG = "cassandra.driver.config.file";
    public static final String OFFSET_DIR = "offset.backing.store.dir";
    public static final String RELOCATION_DIR = "commit.log.relocation.dir";
    public static final String HTTP_HOST = "http.host";
    public static final String HTTP_PORT = "http.port";
    public static final String STALL = "health.stall.ms";
    public static final String POLL = "commit.log.marked.complete.poll.interval.ms";
    public static final String PARTITIONS = "topic.creation.default.partitions";
    public static final String REPLICATION = "topic.creation.default.replication.factor";
    public static final String MAX_RECORD = "kafka.producer.max.request.size";

    private static final String PRODUCER = CassandraConnectorConfig.KAFKA_PRODUCER_CONFIG_PREFIX;
    private static final List<String> REQUIRED = List.of(CASSANDRA_CONFIG, PRODUCER + "bootstrap.servers");
    private static final List<String> OPEN_PREFIXES = List.of(PRODUCER, "key.converter.", "value.converter.");

    static final Map<String, String> DEFAULTS = ImmutableMap.<String, String>builder()
            .put("topic.prefix", "cassandra")
            .put(HTTP_HOST, "127.0.0.1")
            .put(HTTP_PORT, "8000")
            .put(STALL, "30000")
            .put(POLL, "20")
            .put(PARTITIONS, "12")
            .put(REPLICATION, "-1")
            .put("key.converter", "org.apache.kafka.connect.json.JsonConverter")
            .put("key.converter.schemas.enable", "false")
            .put("value.converter", "org.apache.kafka.connect.json.JsonConverter")
            .put("value.converter.schemas.enable", "false")
            .put(PRODUCER + "linger.ms", "20")
            .put(PRODUCER + "batch.size", "262144")
            .put(PRODUCER + "compression.type", "lz4")
            .put(MAX_RECORD, Integer.toString(Topics.MAX_RECORD_BYTES))
            .buildOrThrow();

    /** The guarantee rests on these, so the user can give only a value that means the same. */
    private static final Map<String, List<String>> FIXED = Map.of(
            "snapshot.mode",
            List.of("never"),
            PRODUCER + "acks",
            List.of("all", "-1"),
            "num.of.change.event.queues",
            List.of("1"),
            "latest.commit.log.only",
            List.of("false"),
            "commit.log.transfer.class",
            List.of(CassandraConnectorConfig.DEFAULT_COMMIT_LOG_TRANSFER_CLASS));

    private final Path file;
    private final Map<String, String> values = new HashMap<>(DEFAULTS);

    public CaptureSettings(Path file) {
        this.file = file.toAbsolutePath();
        FIXED.forEach((key, allowed) -> values.put(key, allowed.get(0)));
        Set<String> known = knownKeys();
        new TreeMap<>(PropertiesFile.read(file)).forEach((key, value) -> {
            check(key, value, known);
            if (!FIXED.containsKey(key)) {
                values.put(key, value);
            }
        });
        for (String key : REQUIRED) {
            if (values.getOrDefault(key, "").isEmpty()) {
                throw new CdcConfigurationException("The required setting " + key + " is missing.");
            }
        }
        requireRange(HTTP_PORT, 0, 65_535);
        requireRange(REPLICATION, -1, Short.MAX_VALUE);
        List.of(STALL, POLL, PARTITIONS, MAX_RECORD).forEach(key -> requireRange(key, 1, Integer.MAX_VALUE));
    }

    private static void check(String key, String value, Set<String> known) {
        String nearest = Typos.nearest(key, known);
        if (!nearest.equals(key)
                && (OPEN_PREFIXES.stream().noneMatch(key::startsWith) || Typos.isSlipFor(key, nearest))) {
            throw Typos.unknownKey(key, nearest);
        }
        SettingChecks.requireFixed(
                key, value, FIXED.getOrDefault(key, List.of()), "See docs/capture.md for the reason.");
    }

    private void requireRange(String key, int min, int max) {
        SettingChecks.requireRange(key, text(key), Range.closed(min, max));
    }

    private Set<String> knownKeys() {
        Set<String> keys = new TreeSet<>(values.keySet());
        keys.addAll(List.of("connector.name", "cassandra.node.id"));
        ProducerConfig.configNames().forEach(name -> keys.add(PRODUCER + name));
        try {
            for (java.lang.reflect.Field constant : CassandraConnectorConfig.class.getFields()) {
                if (constant.getType() == Field.class) {
                    keys.add(((Field) constant.get(null)).name());
                }
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        return keys;
    }

    public String text(String key) {
        return requireNonNull(values.get(key), key);
    }

    public int number(String key) {
        return Integer.parseInt(text(key));
    }

    /** Relative to the settings' file. */
    public Optional<Path> path(String key) {
        return Optional.ofNullable(values.get(key)).map(file::resolveSibling);
    }

    public CassandraConnectorConfig connector() {
        return new CassandraConnectorConfig(Configuration.from(values));
    }
}
