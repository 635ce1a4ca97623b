package org.janusgraph.cdc.capture.kafka;

import io.debezium.connector.base.ChangeEventQueue;
import io.debezium.connector.base.QueueProvider;
import io.debezium.connector.cassandra.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Takes records out of the connector's queue as they enter it. Polling that queue spins, even while it is empty. */
public final class RecordQueue implements QueueProvider<Event> {
    private final BlockingQueue<Event> events;

    public RecordQueue(int capacity) {
        events = new ArrayBlockingQueue<>(capacity);
    }

    /** Where the connector is to put its records. */
    public ChangeEventQueue<Event> forConnector() {
        return new ChangeEventQueue.Builder<Event>()
                .queueProvider(this)
                .maxQueueSize(1)
                .maxBatchSize(1)
                .build();
    }

    /** Waits for the first. */
    List<Event> takeAll() throws InterruptedException {
        List<Event> taken = new ArrayList<>(List.of(poll()));
        events.drainTo(taken);
        return taken;
    }

    @Override
    public void enqueue(Event event) throws InterruptedException {
        events.put(event);
    }

    @Override
    public Event poll() throws InterruptedException {
        return events.take();
    }

    /** So the connector never waits for room by itself: only its own polling would wake it. */
    @Override
    public int size() {
        return 0;
    }

    @Override
    public void configure(Map<String, ?> settings) {}
}
