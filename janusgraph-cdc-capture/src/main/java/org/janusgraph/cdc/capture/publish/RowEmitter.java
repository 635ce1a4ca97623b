package org.janusgraph.cdc.capture.publish;

import org.apache.kafka.clients.admin.Admin;
import java.util.HashSet;
import org.apache.kafka.clients.admin.NewTopic;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import org.janusgraph.cdc.common.Topics;
import java.nio.ByteBuffer;
import org.janusgraph.cdc.capture.node.CaptureSettings;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.HashMap;
import org.janusgraph.cdc.common.KafkaErrors;
import org.apache.kafka.clients.producer.KafkaProducer;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import io.debezium.config.CommonConnectorConfig;
import io.debezium.connector.cassandra.CassandraConnectorConfig;
import io.debezium.connector.cassandra.KeyspaceTable;
import io.debezium.connector.cassandra.Record;
import io.debezium.spi.topic.TopicNamingStrategy;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.clients.producer.Callback;
/** Sends records with the connector's own topics, keys and values, but an edgestore's partitioned by row. */
final class RowEmitter implements AutoCloseable {
    private final KafkaProducer<byte[], byte[]> producer;
    private final CaptureSettings settings;
    private final Set<String> topics = new HashSet<>();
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
            producer = new KafkaProducer<>(config.getKafkaConfigs());
        } catch (RuntimeException e) {
            throw KafkaErrors.refused("kafka.producer.* and the converters", e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback gets the result.
    void emit(Record record, Callback sent) throws ExecutionException {
        KeyspaceTable table = record.getSource().keyspaceTable;
        String topic = naming.dataChangeTopic(table);
        if (!topics.contains(topic)) {
            create(topic);
        }
        producer.send(
                new ProducerRecord<>(
                        topic,
                        table.table.equals(Publisher.EDGESTORE) ? partitionOf(topic, record) : null,
                        keys.fromConnectData(topic, record.getKeySchema(), record.buildKey()),
                        values.fromConnectData(topic, record.getValueSchema(), record.buildValue())),
                sent);
    }

    private void create(String topic) throws ExecutionException {
        Topics.createIfAbsent(
                Admin.create(settings.connector().getKafkaConfigs()),
                new NewTopic(topic, settings.number(CaptureSettings.PARTITIONS), (short) settings.number(CaptureSettings.REPLICATION))
                        .configs(Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, settings.text(CaptureSettings.MAX_RECORD))));
        topics.add(topic);
    }

    private @Nullable Integer partitionOf(String topic, Record record) {
        if (!(record.getRowData().getPrimary().get(0).value instanceof ByteBuffer row)) {
            return null;
        }
        int partitions = partitionCounts.computeIfAbsent(topic, same -> producer.partitionsFor(topic).size());
        return Utils.toPositive(Utils.murmur2(Utils.toArray(row))) % partitions;
    }

    /** Returns once every callback has run. */
    void flush() {
        producer.flush();
        partitionCounts.clear();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
