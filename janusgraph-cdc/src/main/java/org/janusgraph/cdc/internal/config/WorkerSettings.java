package org.janusgraph.cdc.internal.config;

import com.google.common.collect.Iterables;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.settings.Setting;
import org.janusgraph.cdc.common.settings.Settings;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;

/** Every key of {@code cdc.properties}. A test keeps docs/configuration.md in step with {@link #ALL}. */
public final class WorkerSettings extends Settings {
    public static final Setting GRAPH_CONFIG = Setting.text("cdc.graph-config");
    public static final Setting BOOTSTRAP_SERVERS = Setting.text("cdc.bootstrap-servers");
    public static final Setting TOPICS = Setting.text("cdc.topics");
    public static final Setting GROUP_ID = Setting.text("cdc.group-id", "janusgraph-cdc");
    public static final Setting DEAD_LETTER_TOPIC = Setting.text("cdc.dead-letter-topic");
    public static final Setting DECODER =
            Setting.text("cdc.decoder", "org.janusgraph.cdc.DebeziumCassandraJsonDecoder");
    public static final Setting WORKER_THREADS = Setting.number("cdc.worker-threads", 1, 1, 256);
    public static final Setting MAX_POLL_RECORDS = Setting.number("cdc.max-poll-records", 500, 1, 1_000_000);
    public static final Setting POLL_TIMEOUT_MS = Setting.number("cdc.poll-timeout-ms", 100, 1, 60_000);
    public static final Setting HEARTBEAT_MS = Setting.number("cdc.heartbeat-ms", 2_000, 0, 3_600_000);
    public static final Setting STALL_MS = Setting.number("cdc.stall-ms", 30_000, 1, Integer.MAX_VALUE);
    public static final Setting HTTP_PORT = Setting.number("cdc.http.port", null, 1, 65_535);
    public static final Setting HTTP_HOST = Setting.text("cdc.http.host", "127.0.0.1");
    public static final Setting SWEEP_RATE = Setting.number("cdc.sweep.rate", 200, 0, 10_000_000);
    public static final Setting SWEEP_PAUSE_MS = Setting.number("cdc.sweep.pause-ms", 600_000, 1, Integer.MAX_VALUE);
    public static final Setting FEED_TOPIC = Setting.text("cdc.feed.topic");
    public static final Setting FEED_FILE = Setting.text("cdc.feed.file");
    public static final Setting FEED_GROUP_ID = Setting.text("cdc.feed.group-id");
    public static final Setting FEED_LABELS = Setting.text("cdc.feed.labels");
    public static final Setting FEED_KEYS = Setting.text("cdc.feed.keys");
    public static final Setting FEED_EXCLUDE_KEYS = Setting.text("cdc.feed.exclude-keys");
    public static final Setting RETRY_LIMIT = Setting.number("cdc.retry.limit", 3, 0, Integer.MAX_VALUE);
    public static final Setting RETRY_INITIAL_WAIT_MS = Setting.number("cdc.retry.initial-wait-ms", 100, 1, 3_600_000);
    public static final Setting RETRY_MAX_WAIT_MS = Setting.number("cdc.retry.max-wait-ms", 5_000, 1, 3_600_000);

    public static final List<Setting> ALL = List.of(
            GRAPH_CONFIG,
            BOOTSTRAP_SERVERS,
            TOPICS,
            GROUP_ID,
            DEAD_LETTER_TOPIC,
            DECODER,
            WORKER_THREADS,
            MAX_POLL_RECORDS,
            POLL_TIMEOUT_MS,
            HEARTBEAT_MS,
            STALL_MS,
            HTTP_PORT,
            HTTP_HOST,
            SWEEP_RATE,
            SWEEP_PAUSE_MS,
            FEED_TOPIC,
            FEED_FILE,
            FEED_GROUP_ID,
            FEED_LABELS,
            FEED_KEYS,
            FEED_EXCLUDE_KEYS,
            RETRY_LIMIT,
            RETRY_INITIAL_WAIT_MS,
            RETRY_MAX_WAIT_MS);

    /** Keys under this prefix go to the Kafka clients. */
    public static final String KAFKA_PREFIX = "cdc.consumer.";

    private static final Pattern TOPIC_NAME = Pattern.compile("[a-zA-Z0-9._-]{1,249}");

    /**
     * @param sourceKeys the keys that a source's own client takes
     * @throws CdcConfigurationException naming the first thing that is wrong
     */
    public WorkerSettings(Map<String, String> properties, Supplier<Set<String>> sourceKeys) {
        super(properties, ALL, sourceKeys, List.of(KAFKA_PREFIX));
        checkTopics();
        if (has(RETRY_MAX_WAIT_MS) && number(RETRY_INITIAL_WAIT_MS) > number(RETRY_MAX_WAIT_MS)) {
            throw new CdcConfigurationException(
                    RETRY_INITIAL_WAIT_MS + " must not be above " + RETRY_MAX_WAIT_MS + ".");
        }
        if (number(HEARTBEAT_MS) >= number(STALL_MS)) {
            throw new CdcConfigurationException(HEARTBEAT_MS + " must be below " + STALL_MS + ".");
        }
    }

    private void checkTopics() {
        if (topics().isEmpty()) {
            throw new CdcConfigurationException(TOPICS + " names no topic.");
        }
        List<String> feed = has(FEED_TOPIC) ? List.of(text(FEED_TOPIC)) : List.of();
        for (String topic : Iterables.concat(topics(), List.of(deadLetterTopic()), feed)) {
            if (!TOPIC_NAME.matcher(topic).matches()) {
                throw new CdcConfigurationException(
                        "'" + topic + "' is not a Kafka topic name: use letters, digits, '.', '_' and '-'.");
            }
        }
        if (!Collections.disjoint(topics(), feed) || feed.contains(deadLetterTopic())) {
            throw new CdcConfigurationException(FEED_TOPIC + " must be a topic of its own.");
        }
        if (feedGroupId().equals(groupId())) {
            throw new CdcConfigurationException(FEED_GROUP_ID + " must not be the workers' group.");
        }
        if (topics().contains(deadLetterTopic())) {
            throw new CdcConfigurationException(DEAD_LETTER_TOPIC + " must not be one of " + TOPICS + ".");
        }
    }

    public List<String> topics() {
        return list(TOPICS);
    }

    /** Kafka's own key wins, as it does for every consumer setting. */
    public String groupId() {
        return kafkaOverrides().getOrDefault("group.id", text(GROUP_ID));
    }

    public String feedGroupId() {
        return has(FEED_GROUP_ID) ? text(FEED_GROUP_ID) : groupId() + "-feed";
    }

    /** By default one per group and graph, so that graphs which share a group id never mix their letters. */
    public String deadLetterTopic() {
        String group = text(GROUP_ID).replaceAll("[^a-zA-Z0-9._-]", "_");
        return has(DEAD_LETTER_TOPIC) ? text(DEAD_LETTER_TOPIC) : topics().get(0) + "." + group + ".dead-letters";
    }

    /** A worker waits out an outage of any length. */
    public Retrier newRetrier(Environment environment) {
        return new Retrier(
                environment,
                number(RETRY_LIMIT),
                millis(RETRY_INITIAL_WAIT_MS),
                millis(RETRY_MAX_WAIT_MS),
                ChronoUnit.FOREVER.getDuration());
    }

    /** Without their prefix. */
    public Map<String, String> kafkaOverrides() {
        return under(KAFKA_PREFIX);
    }
}
