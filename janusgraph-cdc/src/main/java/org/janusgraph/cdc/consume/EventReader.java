package org.janusgraph.cdc.consume;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.Topics;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.decode.RecordDecoder;
import org.janusgraph.cdc.failure.UnreadableException;
import org.jspecify.annotations.Nullable;

/** Decodes records, and tells the guard what it finds. */
public final class EventReader {
    private final RecordDecoder decoder;
    private final TopicGuard guard;

    /** @throws CdcConfigurationException if a topic's name shows that it is another graph's */
    public EventReader(RecordDecoder decoder, String keyspace, List<String> topics) {
        this.decoder = decoder;
        this.guard = new TopicGuard(keyspace);
        topics.forEach(guard::checkName);
    }

    /** @param handler may throw {@link UnreadableException}, which sets that record aside */
    public void read(
            Delivery.Slice slice,
            BiConsumer<ConsumerRecord<byte[], byte[]>, CellEvent> handler,
            BiConsumer<ConsumerRecord<byte[], byte[]>, UnreadableException> setAside) {
        boolean proven = slice.isResumed();
        for (ConsumerRecord<byte[], byte[]> record : slice.records()) {
            try {
                CellEvent event = decode(record);
                if (event != null) {
                    guard.checkSource(record, event);
                    proven = true;
                    handler.accept(record, event);
                }
            } catch (UnreadableException e) {
                setAside.accept(record, e);
            }
        }
        if (proven) {
            guard.prove(slice.partition().topic());
        }
    }

    private @Nullable CellEvent decode(ConsumerRecord<byte[], byte[]> record) {
        if (RecordValues.isOverLimit(record)) {
            throw new UnreadableException("its " + record.serializedValueSize() + " bytes are over the limit of "
                    + Topics.MAX_RECORD_BYTES + " for one record");
        }
        try {
            return UnreadableException.whileParsing("record", () -> decoder.decode(record.key(), record.value()));
        } catch (UnreadableException e) {
            guard.unreadable(record, e);
            throw e;
        }
    }

    /** The row of a record that was set aside for its size, if its key tells it. */
    public Optional<byte[]> rowOfOverlong(ConsumerRecord<byte[], byte[]> record) {
        try {
            return Optional.of(record)
                    .filter(RecordValues::isOverLimit)
                    .map(overlong -> UnreadableException.whileParsing(
                                    "key", () -> Optional.ofNullable(decoder.decode(overlong.key(), null)))
                            .orElse(null))
                    .map(CellEvent::row);
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }

    /** Call after a whole delivery, and before acting on it. */
    public void judge() {
        guard.judge();
    }
}
