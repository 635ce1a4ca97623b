package org.janusgraph.cdc.inspect;

import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.CdcWorkerConfiguration;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;

/** Decodes for a look only. The worker is the one to report what cannot be read. */
final class Events {
    private Events() {}

    static Optional<CellEvent> decode(CdcWorkerConfiguration configuration, ConsumerRecord<byte[], byte[]> record) {
        try {
            return Optional.ofNullable(configuration.decoder().decode(record.key(), record.value()))
                    .filter(event -> event.writeTime() > 0);
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }
}
