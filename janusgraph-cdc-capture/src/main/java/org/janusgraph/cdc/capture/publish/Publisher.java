package org.janusgraph.cdc.capture.publish;

import org.janusgraph.cdc.capture.node.CaptureSettings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.apache.kafka.common.errors.RecordTooLargeException;
import io.debezium.connector.base.ChangeEventQueue;
import io.debezium.connector.cassandra.Event;
import io.debezium.connector.cassandra.Record;
import io.micrometer.core.instrument.Counter;
/** Empties the connector's queue into Kafka. Unlike the connector's own, it lets no failed send pass unnoticed. */
public final class Publisher implements Runnable {
    public static final String EDGESTORE = "edgestore";

    private final CaptureSettings settings;
    private final ChangeEventQueue<Event> queue;
    private final Counter records;
    private RowEmitter emitter;
    // Both since the last receipt.
    private volatile @Nullable Exception failure;
    private volatile boolean oversized;

    private record Receipt(CompletableFuture<Boolean> whole) implements Event {
        @Override
        public EventType getEventType() {
            return EventType.EOF_EVENT;
        }
    }

    public Publisher(CaptureSettings settings, ChangeEventQueue<Event> queue, Counter records) {
        this.settings = settings;
        this.queue = queue;
        this.records = records;
        this.emitter = new RowEmitter(settings);
    }

    /**
     * Waits until Kafka has answered for all that was queued. Returns false if it refused a record for its size.
     *
     * @throws ExecutionException if any other record failed; all since the last call must then be queued again
     */
    public boolean awaitDelivery() throws InterruptedException, ExecutionException {
        Receipt receipt = new Receipt(new CompletableFuture<>());
        queue.enqueue(receipt);
        return receipt.whole.get();
    }

    @Override
    public void run() {
        try {
            while (true) {
                for (Event event : queue.poll()) {
                    if (event instanceof Receipt receipt) {
                        answer(receipt);
                    } else if (failure == null) {
                        emit((Record) event);
                    }
                }
            }
        } catch (InterruptedException e) {
            emitter.close();
        }
    }

    private void emit(Record record) {
        try {
            emitter.emit(record, (metadata, problem) -> {
                if (problem == null) {
                    records.increment();
                } else if (problem instanceof RecordTooLargeException) {
                    oversized = true;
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
        boolean whole = !oversized;
        failure = null;
        oversized = false;
        if (cause == null) {
            receipt.whole.complete(whole);
        } else {
            // Some failures leave a producer unusable.
            emitter.close();
            emitter = new RowEmitter(settings);
            receipt.whole.completeExceptionally(cause);
        }
    }
}
