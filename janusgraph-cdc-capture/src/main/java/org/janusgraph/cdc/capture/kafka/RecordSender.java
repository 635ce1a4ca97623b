package org.janusgraph.cdc.capture.kafka;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.debezium.config.CommonConnectorConfig;
import io.debezium.connector.cassandra.CassandraConnectorConfig;
import io.debezium.connector.cassandra.KeyspaceTable;
import io.debezium.connector.cassandra.Record;
import io.debezium.spi.topic.TopicNamingStrategy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.janusgraph.cdc.capture.node.CaptureSettings;
import org.janusgraph.cdc.common.kafka.KafkaSettings;
import org.jspecify.annotations.Nullable;

/** Sends records with the connector's own topics, keys and values, but an edgestore's partitioned by row. */
final class RecordSender {
    private final CaptureSettings settings;
    private final KafkaClients kafka;
    private final Acknowledgements acknowledgements;
    private final Outcomes outcomes;
    private final Map<KeyspaceTable, TableTopic> destinations = new HashMap<>();
    private final TopicNamingStrategy<KeyspaceTable> naming;
    private final Converter keys;
    private final Converter values;
    private final ExecutorService flusher = Executors.newSingleThreadExecutor(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("flush").build());

    /** What becomes of each record. The producer's thread calls it too. */
    interface Outcomes {
        void delivered();

        /** It must be sent again. */
        void failed(Exception cause);

        void lost(LostChanges lost);
    }

    @SuppressWarnings("unchecked") // Debezium returns its strategy as a raw type.
    RecordSender(CaptureSettings settings, Acknowledgements acknowledgements, Outcomes outcomes) {
        CassandraConnectorConfig config = settings.connector();
        naming = config.getTopicNamingStrategy(CommonConnectorConfig.TOPIC_NAMING_STRATEGY);
        this.settings = settings;
        this.acknowledgements = acknowledgements;
        this.outcomes = outcomes;
        try {
            keys = config.getKeyConverter();
            values = config.getValueConverter();
        } catch (RuntimeException e) {
            throw KafkaSettings.refused("key.converter and value.converter", e);
        }
        kafka = new KafkaClients(config.getKafkaConfigs());
    }

    String topicOf(KeyspaceTable table) {
        return naming.dataChangeTopic(table);
    }

    void send(Record record) {
        TableTopic to = destinations.computeIfAbsent(
                record.getSource().keyspaceTable,
                table -> new TableTopic(
                        topicOf(table), EdgestoreRecords.isEdgestore(table, record.getKeySchema()), settings));
        if (to.isSetAside()) {
            outcomes.lost(new LostChanges("Kafka does not take records for " + to.topic.name(), false));
            return;
        }
        try {
            if (to.isCheckDue()) {
                check(to, false);
            }
            ProducerRecord<byte[], byte[]> converted = convert(record, UnaryOperator.identity(), to);
            if (converted == null && to.isGraph) {
                converted = convert(record, EdgestoreRecords::standIn, to);
            }
            if (converted == null) {
                outcomes.lost(new LostChanges("a record is too large for " + to.topic.name(), to.isGraph));
            } else {
                produce(converted, to);
            }
        } catch (DataException e) {
            outcomes.lost(new LostChanges("the connector cannot convert a record for " + to.topic.name(), to.isGraph));
        } catch (ExecutionException | KafkaException e) {
            if (TableTopic.isRefusalOfTopic(e)) {
                to.failing(true);
            }
            outcomes.failed(e);
        }
    }

    private boolean check(TableTopic destination, boolean stuck) throws ExecutionException {
        boolean replaced = destination.check(kafka.admin(), acknowledgements, stuck);
        kafka.fitBatchesInto(destination.room());
        return replaced;
    }

    /** Null if the topic has no room for it. */
    private @Nullable ProducerRecord<byte[], byte[]> convert(
            Record original, UnaryOperator<Record> form, TableTopic to) {
        String topic = to.topic.name();
        try {
            Record record = form.apply(original);
            Struct body = record.buildValue();
            // Known before the conversion, which needs several times the value's size in memory.
            if (to.isGraph && EdgestoreRecords.value(body).remaining() / 3 * 4 > to.room()) {
                return null;
            }
            ProducerRecord<byte[], byte[]> converted = new ProducerRecord<>(
                    topic,
                    to.isGraph
                            ? Utils.toPositive(Utils.murmur2(EdgestoreRecords.row(record))) % to.topic.partitions()
                            : null,
                    keys.fromConnectData(topic, record.getKeySchema(), record.buildKey()),
                    values.fromConnectData(topic, record.getValueSchema(), body));
            return size(converted) <= to.room() ? converted : null;
        } catch (RuntimeException e) {
            throw new DataException(e);
        }
    }

    private static int size(ProducerRecord<byte[], byte[]> record) {
        return ArrayUtils.getLength(record.key()) + ArrayUtils.getLength(record.value());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback gets the result.
    private void produce(ProducerRecord<byte[], byte[]> record, TableTopic to) {
        int size = size(record);
        kafka.producer().send(record, (metadata, problem) -> {
            to.unanswered.decrementAndGet();
            if (problem == null) {
                to.delivered();
                if (to.isGraph) {
                    acknowledgements.note(metadata);
                }
                outcomes.delivered();
                return;
            }
            if (problem instanceof RecordTooLargeException) {
                to.refused(size);
            } else if (problem instanceof ApiException) {
                to.failing(TableTopic.isRefusalOfTopic(problem));
            }
            outcomes.failed(problem);
        });
        to.unanswered.incrementAndGet();
    }

    /** Returns once every record has its outcome, or one has failed. */
    void flush() throws InterruptedException {
        Future<?> flushed = kafka.flush(flusher);
        try {
            while (!isDoneWithinASecond(flushed)) {
                for (TableTopic each : destinations.values()) {
                    if (each.unanswered.get() > 0) {
                        lookInto(each);
                    }
                }
            }
        } catch (ExecutionException | KafkaException e) {
            outcomes.failed(e);
        }
    }

    private static boolean isDoneWithinASecond(Future<?> work) throws InterruptedException, ExecutionException {
        try {
            work.get(1, TimeUnit.SECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }

    /** The producer alone would wait for minutes for a topic that is gone, or that holds the graph's records up. */
    private void lookInto(TableTopic stuck) throws ExecutionException {
        boolean replaced = check(stuck, true);
        stuck.failing(false);
        if (replaced || stuck.isSetAside()) {
            throw new KafkaException(stuck.topic.name() + " does not answer");
        }
    }

    /** The next record connects again. */
    void disconnect() {
        kafka.disconnect();
    }
}
