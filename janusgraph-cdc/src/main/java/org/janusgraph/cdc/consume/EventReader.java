package org.janusgraph.cdc.consume;

import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.decode.RecordDecoder;
import org.janusgraph.cdc.failure.UnreadableException;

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
        // The first record of a slice, and the first after a bad one, vouch for the topic.
        boolean vouched = false;
        for (ConsumerRecord<byte[], byte[]> record : slice.records()) {
            CellEvent event = null;
            try {
                event = UnreadableException.whileParsing("record", () -> decoder.decode(record.key(), record.value()));
                if (event != null) {
                    if (!vouched) {
                        guard.checkSource(record.topic(), event);
                        guard.readable(record.topic());
                    }
                    handler.accept(record, event);
                }
                vouched = event != null;
            } catch (UnreadableException e) {
                if (event == null) {
                    guard.unreadable(record, e);
                } else {
                    guard.checkSource(record.topic(), event);
                }
                vouched = false;
                setAside.accept(record, e);
            }
        }
    }

    /** Call after a whole delivery, and before acting on it. */
    public void judge() {
        guard.judge();
    }
}
