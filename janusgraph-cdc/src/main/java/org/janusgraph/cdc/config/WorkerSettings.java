package org.janusgraph.cdc.config;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.Typos;
import org.janusgraph.cdc.failure.Retrier;

/** A complete and valid set of {@link Setting}s. */
public final class WorkerSettings {
    private static final Pattern TOPIC_NAME = Pattern.compile("[a-zA-Z0-9._-]{1,249}");

    private final Map<Setting, String> values = new EnumMap<>(Setting.class);
    private final Map<String, String> kafkaOverrides = new TreeMap<>();
    private final KafkaSettings kafka;

    /** @throws CdcConfigurationException naming the first thing that is wrong */
    public WorkerSettings(Map<String, String> properties) {
        Map<String, Setting> known = Maps.uniqueIndex(Arrays.asList(Setting.values()), Setting::key);
        new TreeMap<>(properties).forEach((key, value) -> {
            Setting setting = known.get(key);
            if (setting != null) {
                setting.check(value.strip());
                values.put(setting, value.strip());
            } else if (key.startsWith(Setting.KAFKA_PREFIX)) {
                kafkaOverrides.put(key.substring(Setting.KAFKA_PREFIX.length()), value.strip());
            } else {
                throw Typos.unknownKey(key, Typos.nearest(key, Sets.union(known.keySet(), KafkaSettings.knownKeys())));
            }
        });
        checkTopics();
        if (values.containsKey(Setting.RETRY_MAX_WAIT_MS)
                && number(Setting.RETRY_INITIAL_WAIT_MS) > number(Setting.RETRY_MAX_WAIT_MS)) {
            throw new CdcConfigurationException(Setting.RETRY_INITIAL_WAIT_MS.key() + " must not be above "
                    + Setting.RETRY_MAX_WAIT_MS.key() + ".");
        }
        if (number(Setting.HEARTBEAT_MS) >= number(Setting.STALL_MS)) {
            throw new CdcConfigurationException(
                    Setting.HEARTBEAT_MS.key() + " must be below " + Setting.STALL_MS.key() + ".");
        }
        kafka = new KafkaSettings(text(Setting.BOOTSTRAP_SERVERS), number(Setting.MAX_POLL_RECORDS), kafkaOverrides);
        if (kafka.hasStaticMembership() && number(Setting.WORKER_THREADS) > 1) {
            throw new CdcConfigurationException(
                    "cdc.consumer.group.instance.id names one consumer, and each thread is a consumer. Remove it, or set "
                            + Setting.WORKER_THREADS.key() + "=1 and run more processes.");
        }
    }

    private void checkTopics() {
        if (topics().isEmpty()) {
            throw new CdcConfigurationException(Setting.TOPICS.key() + " names no topic.");
        }
        List<String> feed = has(Setting.FEED_TOPIC) ? List.of(text(Setting.FEED_TOPIC)) : List.of();
        for (String topic : Iterables.concat(topics(), List.of(deadLetterTopic()), feed)) {
            if (!TOPIC_NAME.matcher(topic).matches()) {
                throw new CdcConfigurationException(
                        "'" + topic + "' is not a Kafka topic name: use letters, digits, '.', '_' and '-'.");
            }
        }
        if (!Collections.disjoint(topics(), feed) || feed.contains(deadLetterTopic())) {
            throw new CdcConfigurationException(Setting.FEED_TOPIC.key() + " must be a topic of its own.");
        }
        if (feedGroupId().equals(groupId())) {
            throw new CdcConfigurationException(Setting.FEED_GROUP_ID.key() + " must not be the workers' group.");
        }
        if (topics().contains(deadLetterTopic())) {
            throw new CdcConfigurationException(
                    Setting.DEAD_LETTER_TOPIC.key() + " must not be one of " + Setting.TOPICS.key() + ".");
        }
    }

    /** Whether the user gave it. */
    public boolean has(Setting setting) {
        return values.containsKey(setting);
    }

    public String text(Setting setting) {
        String value = values.getOrDefault(setting, setting.defaultValue());
        if (value == null) {
            throw new CdcConfigurationException("The required setting " + setting.key() + " is missing.");
        }
        return value;
    }

    public int number(Setting setting) {
        return Integer.parseInt(text(setting));
    }

    public Duration millis(Setting setting) {
        return Duration.ofMillis(number(setting));
    }

    public List<String> topics() {
        return list(Setting.TOPICS);
    }

    public List<String> list(Setting setting) {
        return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text(setting));
    }

    /** Kafka's own key wins, as it does for every consumer setting. */
    public String groupId() {
        return kafkaOverrides.getOrDefault(ConsumerConfig.GROUP_ID_CONFIG, text(Setting.GROUP_ID));
    }

    public String feedGroupId() {
        return values.getOrDefault(Setting.FEED_GROUP_ID, groupId() + "-feed");
    }

    /** By default one per group and graph, so that graphs which share a group id never mix their letters. */
    public String deadLetterTopic() {
        String group = text(Setting.GROUP_ID).replaceAll("[^a-zA-Z0-9._-]", "_");
        return values.getOrDefault(Setting.DEAD_LETTER_TOPIC, topics().get(0) + "." + group + ".dead-letters");
    }

    /** A worker waits out an outage of any length. */
    public Retrier newRetrier() {
        return new Retrier(
                number(Setting.RETRY_LIMIT),
                millis(Setting.RETRY_INITIAL_WAIT_MS),
                millis(Setting.RETRY_MAX_WAIT_MS),
                ChronoUnit.FOREVER.getDuration());
    }

    public KafkaSettings kafka() {
        return kafka;
    }
}
