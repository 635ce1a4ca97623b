package org.janusgraph.cdc.consume;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.diskstorage.Backend;
import org.jspecify.annotations.Nullable;

/** Tells a topic that is wrong as a whole, which must stop the worker, from one bad record, which must not. */
final class TopicGuard {
    /** Unreadable records in a row, in a topic that has never held a readable one. */
    private static final int LIMIT_UNPROVEN = 3;

    private static final int LIMIT_PROVEN = 500;

    private final String keyspace;
    private final Map<String, Evidence> topics = new HashMap<>();

    private static final class Evidence {
        boolean proven;
        boolean resumed;
        int unreadableRun;
        boolean avro;
        String lastProblem = "";
    }

    TopicGuard(String keyspace) {
        this.keyspace = keyspace;
    }

    /** Debezium names a topic {@code prefix.keyspace.table}. */
    void checkName(String topic) {
        List<String> parts = Lists.reverse(Splitter.on('.').splitToList(topic));
        if (parts.size() >= 3 && parts.get(0).equals(Backend.EDGESTORE_NAME)) {
            checkSource(topic, parts.get(1), null);
        }
    }

    /** Looking at an event's source costs a full parse, so callers sample. */
    void checkSource(String topic, CellEvent event) {
        try {
            checkSource(topic, event.keyspace(), event.table());
        } catch (UnreadableException e) {
            // Its key was readable, and that may be all that is needed of it.
        }
    }

    private void checkSource(String topic, @Nullable String fromKeyspace, @Nullable String fromTable) {
        if (fromKeyspace != null && !fromKeyspace.equals(keyspace)) {
            throw new CdcConfigurationException(String.format(
                    "The topic %s carries the keyspace %s, but the graph is in %s. Check %s and %s.",
                    topic, fromKeyspace, keyspace, Setting.TOPICS.key(), Setting.GRAPH_CONFIG.key()));
        }
        if (fromTable != null && !fromTable.equals(Backend.EDGESTORE_NAME)) {
            throw new CdcConfigurationException(String.format(
                    "The topic %s carries the table %s. %s must name the topic of %s.edgestore.",
                    topic, fromTable, Setting.TOPICS.key(), keyspace));
        }
    }

    synchronized void readable(String topic) {
        Evidence evidence = topics.computeIfAbsent(topic, same -> new Evidence());
        evidence.proven = true;
        evidence.unreadableRun = 0;
    }

    synchronized void unreadable(ConsumerRecord<byte[], byte[]> record, UnreadableException cause) {
        Evidence evidence = topics.computeIfAbsent(record.topic(), topic -> {
            Evidence first = new Evidence();
            // A group that has come this far has probably done so over readable records.
            first.resumed = record.offset() >= LIMIT_UNPROVEN;
            return first;
        });
        evidence.unreadableRun++;
        evidence.avro = isFramed(record.value());
        evidence.lastProblem = String.valueOf(cause.getMessage());
    }

    synchronized void judge() {
        topics.forEach((topic, evidence) -> {
            int limit = evidence.avro ? 1 : LIMIT_UNPROVEN;
            if (evidence.proven || (evidence.resumed && !evidence.avro)) {
                limit = LIMIT_PROVEN;
            }
            if (evidence.unreadableRun >= limit) {
                throw new CdcConfigurationException(String.format(
                        "The topic %s is not in Debezium's JSON format: its last %d records %s. Check %s, and that the connector uses JsonConverter.",
                        topic,
                        evidence.unreadableRun,
                        evidence.avro ? "look like Avro" : "are unreadable (" + evidence.lastProblem + ")",
                        Setting.TOPICS.key()));
            }
        });
    }

    /** Schema registries put a zero byte and a four-byte schema id before each value. */
    private static boolean isFramed(byte @Nullable [] value) {
        return value != null && value.length > 5 && value[0] == 0 && value[1] == 0;
    }
}
