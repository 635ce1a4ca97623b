package org.janusgraph.cdc.capture.publish;

import io.debezium.connector.cassandra.Event;
import io.debezium.connector.cassandra.KeyspaceTable;
import io.debezium.connector.cassandra.Record;
import io.micrometer.core.instrument.Counter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.janusgraph.cdc.capture.node.CaptureSettings;
import org.jspecify.annotations.Nullable;

/** Empties the connector's queue into Kafka. Unlike the connector's own, it lets no failed send pass unnoticed. */
public final class Publisher implements Runnable {
    private final Handover queue;
    private final RowEmitter emitter;
    // Both since the last receipt.
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final AtomicReference<@Nullable Omission> omission = new AtomicReference<>();

    private record Receipt(CompletableFuture<Optional<Omission>> omission) implements Event {
        @Override
        public EventType getEventType() {
            return EventType.EOF_EVENT;
        }
    }

    public Publisher(CaptureSettings settings, Handover queue, Acknowledgements acknowledgements, Counter records) {
        this.queue = queue;
        this.emitter = new RowEmitter(settings, acknowledgements, new RowEmitter.Outcomes() {
            @Override
            public void delivered() {
                records.increment();
            }

            @Override
            public void failed(Exception cause) {
                failure.compareAndSet(null, cause);
            }

            @Override
            public void omitted(Omission next) {
                omission.accumulateAndGet(next, Omission::graver);
            }
        });
    }

    public String topicOf(KeyspaceTable table) {
        return emitter.topicOf(table);
    }

    /**
     * Waits until Kafka has answered for all that was queued. Returns why a record can never be sent, if one cannot.
     *
     * @throws ExecutionException if any other record failed; all since the last call must then be queued again
     */
    public Optional<Omission> awaitDelivery() throws InterruptedException, ExecutionException {
        Receipt receipt = new Receipt(new CompletableFuture<>());
        queue.enqueue(receipt);
        return receipt.omission.get();
    }

    @Override
    public void run() {
        try {
            while (true) {
                for (Event event : queue.takeAll()) {
                    if (event instanceof Receipt receipt) {
                        answer(receipt);
                    } else if (failure.get() == null) {
                        emitter.emit((Record) event);
                    }
                }
            }
        } catch (InterruptedException e) {
            emitter.disconnect();
        }
    }

    private void answer(Receipt receipt) throws InterruptedException {
        if (failure.get() == null) {
            emitter.flush();
        }
        if (failure.get() != null) {
            // Some failures leave a producer unusable.
            emitter.disconnect();
        }
        Exception cause = failure.getAndSet(null);
        Optional<Omission> omitted = Optional.ofNullable(omission.getAndSet(null));
        if (cause == null) {
            receipt.omission.complete(omitted);
        } else {
            receipt.omission.completeExceptionally(cause);
        }
    }
}
