package org.janusgraph.cdc.internal.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Bytes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.diskstorage.Backend;
import org.jspecify.annotations.Nullable;

/** Tells a topic that is wrong as a whole, which must stop the worker, from bad records, which must not. */
final class TopicGuard {
    /** How many records that are merely unreadable it takes to condemn a topic. */
    private static final int LIMIT = 3;

    private final String keyspace;
    private final byte[] ownSource;
    /** The topics that have held one of this graph's events, or in which the group has come some way. */
    private final Set<String> proven = ConcurrentHashMap.newKeySet();

    private final Multiset<String> unreadable = HashMultiset.create();
    private final Map<String, String> condemned = new HashMap<>();

    TopicGuard(String keyspace) {
        this.keyspace = keyspace;
        this.ownSource =
                ("\"keyspace\":\"" + keyspace + "\",\"table\":\"" + Backend.EDGESTORE_NAME + "\"").getBytes(UTF_8);
    }

    /** Debezium names a topic {@code prefix.keyspace.table}. */
    void checkName(String topic) {
        List<String> parts = Lists.reverse(Splitter.on('.').splitToList(topic));
        if (parts.size() >= 3
                && parts.get(0).equals(Backend.EDGESTORE_NAME)
                && !parts.get(1).equals(keyspace)) {
            throw new CdcConfigurationException(
                    "The topic " + topic + " " + mismatch(parts.get(1), null) + ". " + advice());
        }
    }

    /** @throws UnreadableException if the event is another table's */
    void checkSource(ConsumerRecord<byte[], byte[]> record, CellEvent event) {
        // Asking the event costs a full parse.
        String mismatch =
                record.value() != null && Bytes.indexOf(record.value(), ownSource) >= 0 ? null : mismatch(event);
        if (mismatch != null) {
            condemn(record, mismatch + ", at " + placeOf(record) + ". " + advice());
            throw new UnreadableException("not this graph's: it " + mismatch);
        }
    }

    private @Nullable String mismatch(CellEvent event) {
        try {
            return mismatch(event.keyspace(), event.table());
        } catch (UnreadableException e) {
            // Its key was readable, and that may be all that is needed of it.
            return null;
        }
    }

    private @Nullable String mismatch(@Nullable String fromKeyspace, @Nullable String fromTable) {
        if (fromKeyspace != null && !fromKeyspace.equals(keyspace)) {
            return "carries the keyspace " + fromKeyspace + ", but the graph is in " + keyspace;
        }
        return fromTable == null || fromTable.equals(Backend.EDGESTORE_NAME) ? null : "carries the table " + fromTable;
    }

    private String advice() {
        return WorkerSettings.TOPICS + " must name the topic of " + keyspace + ".edgestore. Check it, and "
                + WorkerSettings.GRAPH_CONFIG + ".";
    }

    void prove(String topic) {
        proven.add(topic);
    }

    synchronized void unreadable(ConsumerRecord<byte[], byte[]> record, UnreadableException cause) {
        boolean avro = isFramed(record.value());
        if (unreadable.add(record.topic(), 1) + 1 >= LIMIT || avro) {
            condemn(
                    record,
                    String.format(
                            "is not in Debezium's JSON format: its records %s, as at %s. Check %s, and that the connector uses JsonConverter.",
                            avro ? "look like Avro" : "are unreadable (" + cause.getMessage() + ")",
                            placeOf(record),
                            WorkerSettings.TOPICS.key()));
        }
    }

    private synchronized void condemn(ConsumerRecord<byte[], byte[]> record, String problem) {
        condemned.putIfAbsent(record.topic(), "The topic " + record.topic() + " " + problem);
    }

    synchronized void judge() {
        condemned.keySet().removeAll(proven);
        condemned.values().stream().findFirst().ifPresent(problem -> {
            throw new CdcConfigurationException(problem);
        });
    }

    private static String placeOf(ConsumerRecord<byte[], byte[]> record) {
        return "offset " + record.offset() + " of partition " + record.partition();
    }

    /** Schema registries put a zero byte and a four-byte schema id before each value. */
    private static boolean isFramed(byte @Nullable [] value) {
        return value != null && value.length > 5 && value[0] == 0 && value[1] == 0;
    }
}
