package org.janusgraph.cdc.capture.kafka;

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
    private final RecordQueue queue;
    private final RecordSender sender;
    // Both since the last flush.
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final AtomicReference<@Nullable LostChanges> lost = new AtomicReference<>();

    private record FlushRequest(CompletableFuture<Optional<LostChanges>> lost) implements Event {
        @Override
        public EventType getEventType() {
            return EventType.EOF_EVENT;
        }
    }

    public Publisher(CaptureSettings settings, RecordQueue queue, Acknowledgements acknowledgements, Counter records) {
        this.queue = queue;
        this.sender = new RecordSender(settings, acknowledgements, new RecordSender.Outcomes() {
            @Override
            public void delivered() {
                records.increment();
            }

            @Override
            public void failed(Exception cause) {
                failure.compareAndSet(null, cause);
            }

            @Override
            public void lost(LostChanges next) {
                lost.accumulateAndGet(next, LostChanges::worse);
            }
        });
    }

    public String topicOf(KeyspaceTable table) {
        return sender.topicOf(table);
    }

    /**
     * Waits until Kafka has answered for all that was queued. Returns why a record can never be sent, if one cannot.
     *
     * @throws ExecutionException if any other record failed; all since the last call must then be queued again
     */
    public Optional<LostChanges> awaitDelivery() throws InterruptedException, ExecutionException {
        FlushRequest request = new FlushRequest(new CompletableFuture<>());
        queue.enqueue(request);
        return request.lost.get();
    }

    @Override
    public void run() {
        try {
            while (true) {
                for (Event event : queue.takeAll()) {
                    if (event instanceof FlushRequest request) {
                        answer(request);
                    } else if (failure.get() == null) {
                        sender.send((Record) event);
                    }
                }
            }
        } catch (InterruptedException e) {
            sender.disconnect();
        }
    }

    private void answer(FlushRequest request) throws InterruptedException {
        if (failure.get() == null) {
            sender.flush();
        }
        if (failure.get() != null) {
            // Some failures leave a producer unusable.
            sender.disconnect();
        }
        Exception cause = failure.getAndSet(null);
        Optional<LostChanges> found = Optional.ofNullable(lost.getAndSet(null));
        if (cause == null) {
            request.lost.complete(found);
        } else {
            request.lost.completeExceptionally(cause);
        }
    }
}
