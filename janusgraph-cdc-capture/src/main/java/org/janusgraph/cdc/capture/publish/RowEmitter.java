package org.janusgraph.cdc.capture.publish;

import com.google.common.base.Throwables;
import io.debezium.config.CommonConnectorConfig;
import io.debezium.connector.cassandra.CassandraConnectorConfig;
import io.debezium.connector.cassandra.KeyspaceTable;
import io.debezium.connector.cassandra.Record;
import io.debezium.spi.topic.TopicNamingStrategy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.janusgraph.cdc.capture.node.CaptureSettings;
import org.janusgraph.cdc.common.KafkaErrors;
import org.janusgraph.cdc.common.Topics;
import org.jspecify.annotations.Nullable;

/** Sends records with the connector's own topics, keys and values, but an edgestore's partitioned by row. */
final class RowEmitter {
    private @Nullable KafkaProducer<byte[], byte[]> producer;
    private final CaptureSettings settings;
    private final Map<KeyspaceTable, String> topics = new HashMap<>();
    private final TopicNamingStrategy<KeyspaceTable> naming;
    private final Converter keys;
    private final Converter values;
    private final Map<String, Integer> partitionCounts = new HashMap<>();

    @SuppressWarnings("unchecked") // Debezium returns its strategy as a raw type.
    RowEmitter(CaptureSettings settings) {
        CassandraConnectorConfig config = settings.connector();
        naming = config.getTopicNamingStrategy(CommonConnectorConfig.TOPIC_NAMING_STRATEGY);
        this.settings = settings;
        try {
            keys = config.getKeyConverter();
            values = config.getValueConverter();
        } catch (RuntimeException e) {
            throw KafkaErrors.refused("key.converter and value.converter", e);
        }
        try {
            producer = new KafkaProducer<>(config.getKafkaConfigs());
        } catch (KafkaException e) {
            // A broker that is down may have lost its name too.
            if (!String.valueOf(Throwables.getRootCause(e).getMessage()).contains("No resolvable bootstrap")) {
                throw KafkaErrors.refused("kafka.producer.*", e);
            }
        }
    }

    private KafkaProducer<byte[], byte[]> producer() {
        if (producer == null) {
            producer = new KafkaProducer<>(settings.connector().getKafkaConfigs());
        }
        return producer;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback gets the result.
    void emit(Record record, Callback sent) throws ExecutionException {
        KeyspaceTable table = record.getSource().keyspaceTable;
        String topic = topics.get(table);
        if (topic == null) {
            topic = naming.dataChangeTopic(table);
            create(topic);
            topics.put(table, topic);
        }
        byte[] key;
        byte[] value;
        try {
            key = keys.fromConnectData(topic, record.getKeySchema(), record.buildKey());
            value = values.fromConnectData(topic, record.getValueSchema(), record.buildValue());
        } catch (RuntimeException e) {
            sent.onCompletion(null, new DataException(e));
            return;
        }
        Integer partition = table.table.equals(Publisher.EDGESTORE) ? partitionOf(topic, record) : null;
        producer().send(new ProducerRecord<>(topic, partition, key, value), sent);
    }

    private void create(String topic) throws ExecutionException {
        Topics.createIfAbsent(
                Admin.create(settings.connector().getKafkaConfigs()),
                new NewTopic(topic, settings.number(CaptureSettings.PARTITIONS), (short)
                                settings.number(CaptureSettings.REPLICATION))
                        .configs(Map.of(
                                TopicConfig.MAX_MESSAGE_BYTES_CONFIG, settings.text(CaptureSettings.MAX_RECORD))));
    }

    private @Nullable Integer partitionOf(String topic, Record record) {
        if (!(record.getRowData().getPrimary().get(0).value instanceof ByteBuffer row)) {
            return null;
        }
        int partitions = partitionCounts.computeIfAbsent(
                topic, same -> producer().partitionsFor(topic).size());
        return Utils.toPositive(Utils.murmur2(Utils.toArray(row))) % partitions;
    }

    /** Returns once every callback has run. */
    void flush() {
        if (producer != null) {
            producer.flush();
        }
        partitionCounts.clear();
    }

    /** The next record connects again. */
    void disconnect() {
        if (producer != null) {
            producer.close(Duration.ZERO);
            producer = null;
        }
    }
}
