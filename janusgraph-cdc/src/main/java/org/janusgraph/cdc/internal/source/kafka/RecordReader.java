package org.janusgraph.cdc.internal.source.kafka;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.Topics;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Columns;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.source.Partition;
import org.janusgraph.cdc.internal.source.PartitionEvents;
import org.janusgraph.cdc.internal.source.RawRecord;
import org.janusgraph.cdc.internal.source.RecordDecoder;
import org.jspecify.annotations.Nullable;

/** Decodes records, and tells the guard what it finds. */
public final class RecordReader {
    private final RecordDecoder decoder;
    private final GraphIds ids;
    private final TopicGuard guard;

    /** @throws CdcConfigurationException if a topic's name shows that it is another graph's */
    public RecordReader(RecordDecoder decoder, StoredGraph graph, List<String> topics) {
        this.decoder = decoder;
        this.ids = graph.ids();
        this.guard = new TopicGuard(graph.name());
        topics.forEach(guard::checkName);
    }

    public static RawRecord raw(ConsumerRecord<byte[], byte[]> record) {
        return new RawRecord(
                new Partition(record.topic(), record.partition()), record.offset(), record.key(), record.value());
    }

    /** @param resumed whether the group had worked on the topic before */
    void read(
            Partition partition,
            List<ConsumerRecord<byte[], byte[]>> records,
            boolean resumed,
            PartitionEvents.Handler handler) {
        boolean proven = resumed;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            RawRecord raw = new RawRecord(partition, record.offset(), record.key(), record.value());
            try {
                CellEvent event = decode(record);
                if (event != null) {
                    guard.checkSource(record, event);
                    proven = true;
                    handler.event(raw, event);
                }
            } catch (UnreadableException e) {
                handler.unreadable(raw, e);
            }
        }
        if (proven) {
            guard.prove(partition.topic());
        }
    }

    private @Nullable CellEvent decode(ConsumerRecord<byte[], byte[]> record) {
        if (BoundedValues.isOverLimit(record)) {
            throw new UnreadableException(describe(record) + " is too large, as its " + record.serializedValueSize()
                    + " bytes are over the limit of " + Topics.MAX_RECORD_BYTES + " for one record");
        }
        try {
            return UnreadableException.whileParsing("record", () -> decoder.decode(record.key(), record.value()));
        } catch (UnreadableException e) {
            guard.unreadable(record, e);
            throw e;
        }
    }

    private String describe(ConsumerRecord<byte[], byte[]> overlong) {
        try {
            return UnreadableException.whileParsing(
                    "key",
                    () -> "a change to vertex "
                            + Columns.vertexId(
                                    ids,
                                    requireNonNull(decoder.decode(overlong.key(), null))
                                            .row()));
        } catch (UnreadableException e) {
            return "a record";
        }
    }

    void judge() {
        guard.judge();
    }
}
