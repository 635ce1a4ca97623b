package org.janusgraph.cdc.inspect.kafka;

import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.inspect.WorkerSetup;

/** Decodes for a look only. The worker is the one to report what cannot be read. */
final class Events {
    private Events() {}

    static Optional<CellEvent> decode(WorkerSetup configuration, ConsumerRecord<byte[], byte[]> record) {
        try {
            return Optional.ofNullable(configuration.decoder().decode(record.key(), record.value()))
                    .filter(event -> event.writeTime() > 0);
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }
}
