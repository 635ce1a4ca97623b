package org.janusgraph.cdc.capture.publish;

import io.debezium.connector.cassandra.Event;
import io.debezium.connector.cassandra.Record;
import io.micrometer.core.instrument.Counter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.connect.errors.DataException;
import org.janusgraph.cdc.capture.node.CaptureSettings;
import org.jspecify.annotations.Nullable;

/** Empties the connector's queue into Kafka. Unlike the connector's own, it lets no failed send pass unnoticed. */
public final class Publisher implements Runnable {
    public static final String EDGESTORE = "edgestore";

    private final Handover queue;
    private final Counter records;
    private final RowEmitter emitter;
    // Both since the last receipt.
    private volatile @Nullable Exception failure;
    private volatile @Nullable String skipped;

    private record Receipt(CompletableFuture<Optional<String>> skipped) implements Event {
        @Override
        public EventType getEventType() {
            return EventType.EOF_EVENT;
        }
    }

    public Publisher(CaptureSettings settings, Handover queue, Counter records) {
        this.queue = queue;
        this.records = records;
        this.emitter = new RowEmitter(settings);
    }

    /**
     * Waits until Kafka has answered for all that was queued. Returns why a record can never be sent, if one cannot.
     *
     * @throws ExecutionException if any other record failed; all since the last call must then be queued again
     */
    public Optional<String> awaitDelivery() throws InterruptedException, ExecutionException {
        Receipt receipt = new Receipt(new CompletableFuture<>());
        queue.enqueue(receipt);
        return receipt.skipped.get();
    }

    @Override
    public void run() {
        try {
            while (true) {
                for (Event event : queue.takeAll()) {
                    if (event instanceof Receipt receipt) {
                        answer(receipt);
                    } else if (failure == null) {
                        emit((Record) event);
                    }
                }
            }
        } catch (InterruptedException e) {
            emitter.disconnect();
        }
    }

    private void emit(Record record) {
        try {
            emitter.emit(record, (metadata, problem) -> {
                if (problem == null) {
                    records.increment();
                } else if (problem instanceof RecordTooLargeException) {
                    skipped = "Kafka refused one of its records as too large";
                } else if (problem instanceof DataException) {
                    skipped = "the connector cannot convert one of its records";
                } else {
                    failure = problem;
                }
            });
        } catch (ExecutionException | KafkaException e) {
            failure = e;
        }
    }

    private void answer(Receipt receipt) {
        emitter.flush();
        Exception cause = failure;
        Optional<String> reason = Optional.ofNullable(skipped);
        failure = null;
        skipped = null;
        if (cause == null) {
            receipt.skipped.complete(reason);
        } else {
            // Some failures leave a producer unusable.
            emitter.disconnect();
            receipt.skipped.completeExceptionally(cause);
        }
    }
}
