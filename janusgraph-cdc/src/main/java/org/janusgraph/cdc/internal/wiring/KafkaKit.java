package org.janusgraph.cdc.internal.wiring;

import java.util.Map;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.deadletter.DeadLetterStore;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.internal.deadletter.kafka.DeadLetterTopic;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.SystemEnvironment;
import org.janusgraph.cdc.internal.source.RecordDecoder;
import org.janusgraph.cdc.internal.source.Source;
import org.janusgraph.cdc.internal.source.kafka.KafkaClients;
import org.janusgraph.cdc.internal.source.kafka.KafkaSource;
import org.janusgraph.cdc.internal.source.kafka.RecordReader;
import org.janusgraph.cdc.internal.source.kafka.TopicIds;
import org.janusgraph.cdc.internal.storage.HeartbeatWriter;
import org.janusgraph.cdc.internal.storage.cql.CqlStorage;

/** Change events from Cassandra's log, through Kafka. */
public final class KafkaKit implements SourceKit {
    private final CqlStorage cassandra;
    private final RecordReader reader;
    private final TopicIds topicIds;
    private final GraphConnection connection;
    private final WorkerSettings settings;
    private final RecordDecoder decoder;

    public KafkaKit(GraphConnection connection, WorkerSettings settings, RecordDecoder decoder) {
        this.connection = connection;
        this.settings = settings;
        this.decoder = decoder;
        this.cassandra = connection.requireCql();
        this.reader = new RecordReader(decoder, connection.graph, settings.topics());
        this.topicIds = new TopicIds(settings, connection.notes);
    }

    /** @throws CdcConfigurationException naming the first thing that is wrong */
    public static WorkerSettings checkedSettings(Map<String, String> properties) {
        WorkerSettings settings = new WorkerSettings(properties, KafkaClients::knownKeys);
        KafkaClients unused = new KafkaClients(settings);
        return settings;
    }

    public static DeadLetters deadLettersOf(WorkerSettings settings) {
        return new DeadLetters(SystemEnvironment.INSTANCE, new DeadLetterTopic(settings));
    }

    @Override
    public Source newSource(Retrier retrier) {
        return newSource(retrier, settings.groupId());
    }

    Source newSource(Retrier retrier, String groupId) {
        return new KafkaSource(connection.environment, retrier, settings, groupId, reader, topicIds);
    }

    @Override
    public DeadLetterStore openDeadLetters() {
        return new DeadLetterTopic(settings);
    }

    @Override
    public RecordDecoder decoder() {
        return decoder;
    }

    @Override
    public HeartbeatWriter heartbeatWriter() {
        return cassandra.heartbeatWriter();
    }

    @Override
    public void close() {
        topicIds.close();
    }
}
