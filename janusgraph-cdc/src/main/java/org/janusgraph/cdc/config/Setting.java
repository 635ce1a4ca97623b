package org.janusgraph.cdc.config;

import com.google.common.collect.Range;
import java.util.Objects;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.SettingChecks;
import org.jspecify.annotations.Nullable;

/** Every key of {@code cdc.properties}. A test keeps docs/configuration.md in step with this list. */
public enum Setting {
    GRAPH_CONFIG("cdc.graph-config", null),
    BOOTSTRAP_SERVERS("cdc.bootstrap-servers", null),
    TOPICS("cdc.topics", null),
    GROUP_ID("cdc.group-id", "janusgraph-cdc"),
    DEAD_LETTER_TOPIC("cdc.dead-letter-topic", null),
    DECODER("cdc.decoder", "org.janusgraph.cdc.DebeziumCassandraJsonDecoder"),
    WORKER_THREADS("cdc.worker-threads", 1, 1, 256),
    MAX_POLL_RECORDS("cdc.max-poll-records", 500, 1, 1_000_000),
    POLL_TIMEOUT_MS("cdc.poll-timeout-ms", 100, 1, 60_000),
    HEARTBEAT_MS("cdc.heartbeat-ms", 2_000, 0, 3_600_000),
    STALL_MS("cdc.stall-ms", 30_000, 1, Integer.MAX_VALUE),
    HTTP_PORT("cdc.http.port", null, 1, 65_535),
    HTTP_HOST("cdc.http.host", "127.0.0.1"),
    SWEEP_RATE("cdc.sweep.rate", 200, 0, 10_000_000),
    SWEEP_PAUSE_MS("cdc.sweep.pause-ms", 600_000, 1, Integer.MAX_VALUE),
    FEED_TOPIC("cdc.feed.topic", null),
    FEED_FILE("cdc.feed.file", null),
    FEED_GROUP_ID("cdc.feed.group-id", null),
    FEED_LABELS("cdc.feed.labels", null),
    FEED_KEYS("cdc.feed.keys", null),
    FEED_EXCLUDE_KEYS("cdc.feed.exclude-keys", null),
    RETRY_LIMIT("cdc.retry.limit", 3, 0, Integer.MAX_VALUE),
    RETRY_INITIAL_WAIT_MS("cdc.retry.initial-wait-ms", 100, 1, 3_600_000),
    RETRY_MAX_WAIT_MS("cdc.retry.max-wait-ms", 5_000, 1, 3_600_000);

    /** Keys under this prefix go to the Kafka clients. */
    public static final String KAFKA_PREFIX = "cdc.consumer.";

    private final String key;
    private final @Nullable String defaultValue;
    private final @Nullable Range<Integer> range;

    Setting(String key, @Nullable String defaultValue) {
        this.key = key;
        this.defaultValue = defaultValue;
        this.range = null;
    }

    Setting(String key, @Nullable Integer defaultValue, int min, int max) {
        this.key = key;
        this.defaultValue = Objects.toString(defaultValue, null);
        this.range = Range.closed(min, max);
    }

    public String key() {
        return key;
    }

    public @Nullable String defaultValue() {
        return defaultValue;
    }

    void check(String value) {
        if (value.isEmpty()) {
            throw new CdcConfigurationException(key + " is empty. Give it a value.");
        }
        if (range != null) {
            SettingChecks.requireRange(key, value, range);
        }
    }
}
