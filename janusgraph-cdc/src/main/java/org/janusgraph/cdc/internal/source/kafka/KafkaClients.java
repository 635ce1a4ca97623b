package org.janusgraph.cdc.internal.source.kafka;

import static org.apache.kafka.clients.consumer.ConsumerConfig.AUTO_OFFSET_RESET_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.GROUP_ID_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.GROUP_INSTANCE_ID_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG;
import static org.janusgraph.cdc.internal.config.WorkerSettings.KAFKA_PREFIX;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.Topics;
import org.janusgraph.cdc.common.kafka.KafkaSettings;
import org.janusgraph.cdc.common.settings.Setting;
import org.janusgraph.cdc.internal.config.WorkerSettings;

/** The settings of every Kafka client that we open. All of them share the user's {@code cdc.consumer.*}. */
public final class KafkaClients {
    private static final List<Setting> FIXED = List.of(
            Setting.fixed(KAFKA_PREFIX + ENABLE_AUTO_COMMIT_CONFIG, "false"),
            Setting.fixed(KAFKA_PREFIX + AUTO_OFFSET_RESET_CONFIG, "earliest", "none"),
            Setting.fixed(KAFKA_PREFIX + KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class.getName()),
            Setting.fixed(KAFKA_PREFIX + VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class.getName()));

    private final Map<String, Object> consumer = new HashMap<>();

    /** @throws CdcConfigurationException if the settings are not ones that Kafka's clients, or the guarantee, can take */
    public KafkaClients(WorkerSettings settings) {
        Map<String, String> overrides = settings.kafkaOverrides();
        FIXED.stream().filter(settings::has).forEach(fixed -> fixed.check(settings.text(fixed)));
        consumer.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, settings.text(WorkerSettings.BOOTSTRAP_SERVERS));
        consumer.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, settings.number(WorkerSettings.MAX_POLL_RECORDS));
        consumer.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        consumer.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        // Kafka's own 5 minutes is how long new partitions would go unread.
        consumer.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 5_000);
        if (!"consumer".equalsIgnoreCase(overrides.get(ConsumerConfig.GROUP_PROTOCOL_CONFIG))) {
            // Kafka's own 45 s is how long a killed worker's partitions would stand still.
            consumer.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
            consumer.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000);
        }
        consumer.putAll(overrides);
        consumer.put(ENABLE_AUTO_COMMIT_CONFIG, false);
        // The consume loop resets offsets itself, so that it notices what retention deleted.
        consumer.put(AUTO_OFFSET_RESET_CONFIG, "none");
        consumer.put(KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        consumer.put(VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        try {
            ConsumerConfig.configDef().parse(consumer);
        } catch (KafkaException e) {
            throw new CdcConfigurationException("Under " + KAFKA_PREFIX + "*: " + e.getMessage(), e);
        }
        if (consumer.containsKey(GROUP_INSTANCE_ID_CONFIG) && settings.number(WorkerSettings.WORKER_THREADS) > 1) {
            throw new CdcConfigurationException(
                    "cdc.consumer.group.instance.id names one consumer, and each thread is a consumer. Remove it, or set "
                            + WorkerSettings.WORKER_THREADS + "=1 and run more processes.");
        }
    }

    public static Set<String> knownKeys() {
        return ConsumerConfig.configNames().stream()
                .map(name -> KAFKA_PREFIX + name)
                .collect(Collectors.toSet());
    }

    Consumer<byte[], byte[]> openGroupConsumer(String groupId, Deserializer<byte[]> values) {
        Map<String, Object> settings = new HashMap<>(consumer);
        settings.put(GROUP_ID_CONFIG, groupId);
        return open(() -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), values));
    }

    /** A consumer outside the group, for reading a topic without a trace. */
    public Consumer<byte[], byte[]> openReader() {
        Map<String, Object> settings = new HashMap<>(consumer);
        settings.keySet().removeAll(List.of(GROUP_ID_CONFIG, GROUP_INSTANCE_ID_CONFIG));
        settings.put(AUTO_OFFSET_RESET_CONFIG, "earliest");
        return open(() -> new KafkaConsumer<>(settings));
    }

    public Producer<byte[], byte[]> openProducer() {
        Map<String, Object> settings = connection();
        settings.putAll(Map.of(
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "lz4",
                ProducerConfig.BATCH_SIZE_CONFIG,
                256 << 10,
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                Topics.MAX_RECORD_BYTES));
        return open(() -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    public Admin openAdmin() {
        return open(() -> Admin.create(connection()));
    }

    /** How to reach and trust the brokers: all but the keys that only a consumer understands. */
    private Map<String, Object> connection() {
        return new HashMap<>(Maps.filterKeys(
                consumer,
                name -> AdminClientConfig.configNames().contains(name)
                        || !ConsumerConfig.configNames().contains(name)));
    }

    private static <C> C open(Supplier<C> client) {
        try {
            return client.get();
        } catch (KafkaException e) {
            throw KafkaSettings.refused(WorkerSettings.BOOTSTRAP_SERVERS + " and " + KAFKA_PREFIX + "*", e);
        }
    }
}
