package org.janusgraph.cdc.worker;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.change.ChangeClassifier;
import org.janusgraph.cdc.common.Signal;
import org.janusgraph.cdc.consume.ConsumeLoop;
import org.janusgraph.cdc.consume.Delivery;
import org.janusgraph.cdc.consume.EventReader;
import org.janusgraph.cdc.deadletter.DeadLetter;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.jspecify.annotations.Nullable;

/** Takes deliveries from one consumer, and turns each into the batch of changes that it calls for. */
final class Intake implements Runnable {
    private static final Duration TICK = Duration.ofMillis(100);

    private final ConsumeLoop source;
    private final EventReader reader;
    private final Engine engine;
    private final ChangeClassifier classifier;
    private final Window window;
    private final Pulse pulse;
    private final Heartbeat heartbeat;

    Intake(ConsumeLoop source, EventReader reader, Engine engine, Window window, Pulse pulse, Heartbeat heartbeat) {
        this.source = source;
        this.reader = reader;
        this.engine = engine;
        this.classifier =
                new ChangeClassifier(engine.graph().ids(), engine.schema().types());
        this.window = window;
        this.pulse = pulse;
        this.heartbeat = heartbeat;
    }

    @Override
    public void run() {
        Retrier retrier = engine.retrier();
        while (true) {
            retrier.checkRunning();
            Delivery delivery = source.take(TICK);
            if (delivery != null) {
                Batch batch = retrier.get(() -> classify(delivery));
                reader.judge();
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
        delivery.slices().forEach(slice -> new SliceIntake(slice, catalog, batch).run());
        return batch;
    }

    /** A write time costs a full parse, so only a slice's first event, first change and last event are asked. */
    private final class SliceIntake {
        private final Delivery.Slice slice;
        private final IndexCatalog catalog;
        private final Batch batch;
        private final ChangeClassifier.Sink sink;
        private @Nullable CellEvent last;
        private boolean sampled;

        SliceIntake(Delivery.Slice slice, IndexCatalog catalog, Batch batch) {
            this.slice = slice;
            this.catalog = catalog;
            this.batch = batch;
            this.sink = batch.sink(slice.knownSinceNanos());
        }

        void run() {
            reader.read(
                    slice,
                    (record, event) -> take(event),
                    (record, cause) -> batch.unreadable.add(DeadLetter.of(record, cause)));
            batch.events += slice.records().size();
            Optional.ofNullable(last)
                    .flatMap(this::timeOf)
                    .ifPresent(time -> batch.newestWrites.put(slice.partition(), time));
        }

        private void take(CellEvent event) {
            if (last == null) {
                pulse.arrived(slice.partition(), timeOf(event));
            }
            last = event;
            if (Signal.HEARTBEAT.isIn(event.column())) {
                heartbeat.heard(slice.partition(), event.row());
            }
            long before = batch.immediate;
            classifier.classify(event, catalog, sink);
            if (!sampled && batch.immediate > before) {
                sampled = true;
                timeOf(event).ifPresent(batch::sample);
            }
        }

        private Optional<Instant> timeOf(CellEvent event) {
            return event.writtenAt(engine.graph().clock());
        }
    }
}
