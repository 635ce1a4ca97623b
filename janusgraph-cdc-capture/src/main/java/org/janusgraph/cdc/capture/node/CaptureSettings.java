package org.janusgraph.cdc.capture.node;

import io.debezium.config.Configuration;
import io.debezium.config.Field;
import io.debezium.connector.cassandra.CassandraConnectorConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.janusgraph.cdc.common.Topics;
import org.janusgraph.cdc.common.kafka.KafkaSettings;
import org.janusgraph.cdc.common.settings.PropertiesFile;
import org.janusgraph.cdc.common.settings.Setting;
import org.janusgraph.cdc.common.settings.Settings;

/** {@code capture.properties}: Debezium's keys, checked, over fast and safe defaults. */
public final class CaptureSettings extends Settings {
    private static final String PRODUCER = CassandraConnectorConfig.KAFKA_PRODUCER_CONFIG_PREFIX;
    private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

    public static final Setting CASSANDRA_CONFIG = Setting.text("cassandra.config");
    public static final Setting BROKERS = Setting.text(PRODUCER + "bootstrap.servers");
    public static final Setting DRIVER_CONFIG = Setting.text("cassandra.driver.config.file");
    public static final Setting OFFSET_DIR = Setting.text("offset.backing.store.dir");
    public static final Setting RELOCATION_DIR = Setting.text("commit.log.relocation.dir");
    public static final Setting HTTP_HOST = Setting.text("http.host", "127.0.0.1");
    public static final Setting HTTP_PORT = Setting.number("http.port", 8000, 0, 65_535);
    public static final Setting STALL = positive("health.stall.ms", 30_000);
    public static final Setting POLL = positive("commit.log.marked.complete.poll.interval.ms", 20);
    public static final Setting PARTITIONS = positive("topic.creation.default.partitions", 12);
    public static final Setting REPLICATION =
            Setting.number("topic.creation.default.replication.factor", -1, -1, Short.MAX_VALUE);
    public static final Setting MAX_RECORD = positive(PRODUCER + "max.request.size", Topics.MAX_RECORD_BYTES);

    static final List<Setting> ALL = List.of(
            CASSANDRA_CONFIG,
            BROKERS,
            DRIVER_CONFIG,
            OFFSET_DIR,
            RELOCATION_DIR,
            HTTP_HOST,
            HTTP_PORT,
            STALL,
            POLL,
            PARTITIONS,
            REPLICATION,
            MAX_RECORD,
            Setting.text("topic.prefix", "cassandra"),
            Setting.text("key.converter", JSON),
            Setting.text("key.converter.schemas.enable", "false"),
            Setting.text("value.converter", JSON),
            Setting.text("value.converter.schemas.enable", "false"),
            Setting.text(PRODUCER + "linger.ms", "20"),
            Setting.text(PRODUCER + "batch.size", "262144"),
            Setting.text(PRODUCER + "compression.type", "lz4"),
            Setting.fixed("snapshot.mode", "never"),
            Setting.fixed(PRODUCER + "acks", "all", "-1"),
            Setting.fixed("num.of.change.event.queues", "1"),
            Setting.fixed("latest.commit.log.only", "false"),
            Setting.fixed("commit.log.transfer.class", CassandraConnectorConfig.DEFAULT_COMMIT_LOG_TRANSFER_CLASS));

    private final Path file;

    public CaptureSettings(Path file) {
        super(
                PropertiesFile.read(file),
                ALL,
                CaptureSettings::connectorKeys,
                List.of(PRODUCER, "key.converter.", "value.converter."));
        this.file = file.toAbsolutePath();
        List.of(CASSANDRA_CONFIG, BROKERS).forEach(this::text);
    }

    private static Setting positive(String key, int defaultValue) {
        return Setting.number(key, defaultValue, 1, Integer.MAX_VALUE);
    }

    private static Set<String> connectorKeys() {
        Set<String> keys = new TreeSet<>(List.of("connector.name", "cassandra.node.id"));
        KafkaSettings.producerKeys().forEach(name -> keys.add(PRODUCER + name));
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

    /** Relative to the settings' file. */
    public Optional<Path> path(Setting setting) {
        return has(setting) ? Optional.of(file.resolveSibling(text(setting))) : Optional.empty();
    }

    public CassandraConnectorConfig connector() {
        return new CassandraConnectorConfig(Configuration.from(under("")));
    }
}
