package org.janusgraph.cdc.worker;

import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.change.ChangeClassifier;
import org.janusgraph.cdc.consume.ConsumeLoop;
import org.janusgraph.cdc.consume.Delivery;
import org.janusgraph.cdc.consume.TopicGuard;
import org.janusgraph.cdc.deadletter.DeadLetter;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.decode.RecordDecoder;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.jspecify.annotations.Nullable;

/** Takes deliveries from one consumer, and turns each into the batch of changes that it calls for. */
final class Intake implements Runnable {
    private static final Duration TICK = Duration.ofMillis(100);

    private final ConsumeLoop source;
    private final RecordDecoder decoder;
    private final TopicGuard guard;
    private final Engine engine;
    private final ChangeClassifier classifier;
    private final Window window;

    Intake(ConsumeLoop source, RecordDecoder decoder, TopicGuard guard, Engine engine, Window window) {
        this.source = source;
        this.decoder = decoder;
        this.guard = guard;
        this.engine = engine;
        this.classifier =
                new ChangeClassifier(engine.graph().ids(), engine.schema().types());
        this.window = window;
    }

    @Override
    public void run() {
        Retrier retrier = engine.retrier();
        while (true) {
            retrier.checkRunning();
            Delivery delivery = source.take(TICK);
            if (delivery != null) {
                Batch batch = retrier.get(() -> classify(delivery));
                guard.judge();
                while (!window.offer(batch, delivery.hasBacklog(), TICK)) {
                    retrier.checkRunning();
                }
            }
        }
    }

    private Batch classify(Delivery delivery) {
        // The schema is read after the records arrived, or a new index's first events could be dropped as unindexed.
        IndexCatalog catalog = engine.schema().read();
        Batch batch = new Batch();
        batch.checkpoint.extendTo(delivery.checkpoint());
        batch.losses.addAll(delivery.gaps());
        for (Delivery.Slice slice : delivery.slices()) {
            ChangeClassifier.Sink sink = batch.sink(slice.knownSinceNanos());
            // The first record of a slice, and the first after a bad one, vouch for the topic.
            boolean vouched = false;
            for (ConsumerRecord<byte[], byte[]> record : slice.records()) {
                CellEvent event = decode(record, batch);
                if (event != null && !vouched) {
                    guard.checkSource(record.topic(), event);
                    guard.readable(record.topic());
                }
                vouched = event != null && classify(record, event, catalog, batch, sink);
            }
            batch.events += slice.records().size();
        }
        return batch;
    }

    private @Nullable CellEvent decode(ConsumerRecord<byte[], byte[]> record, Batch batch) {
        try {
            return UnreadableException.whileParsing("record", () -> decoder.decode(record.key(), record.value()));
        } catch (UnreadableException e) {
            guard.unreadable(record, e);
            batch.unreadable.add(DeadLetter.of(record, e));
            return null;
        }
    }

    private boolean classify(
            ConsumerRecord<byte[], byte[]> record,
            CellEvent event,
            IndexCatalog catalog,
            Batch batch,
            ChangeClassifier.Sink sink) {
        try {
            classifier.classify(event, catalog, sink);
            return true;
        } catch (UnreadableException e) {
            guard.checkSource(record.topic(), event);
            batch.unreadable.add(DeadLetter.of(record, e));
            return false;
        }
    }
}
