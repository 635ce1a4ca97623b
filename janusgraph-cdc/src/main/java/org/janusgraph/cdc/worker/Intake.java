package org.janusgraph.cdc.worker;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.change.ChangeClassifier;
import org.janusgraph.cdc.change.Columns;
import org.janusgraph.cdc.common.Signal;
import org.janusgraph.cdc.consume.ConsumeLoop;
import org.janusgraph.cdc.consume.Delivery;
import org.janusgraph.cdc.consume.EventReader;
import org.janusgraph.cdc.deadletter.DeadLetter;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.jspecify.annotations.Nullable;

/** Takes deliveries from one consumer, and turns each into the batch of changes that it calls for. */
final class Intake implements Runnable {
    private static final Duration TICK = Duration.ofMillis(100);
    /** Past this many in a row, one repair serves better than a dead letter for each. */
    private static final int MAX_UNREADABLE_RUN = 500;

    private final ConsumeLoop source;
    private final EventReader reader;
    private final Engine engine;
    private final ChangeClassifier classifier;
    private final Window window;
    private final Pulse pulse;
    private final Heartbeat heartbeat;
    private final SourceChecks checks;
    /** Records set aside since the last good one. */
    private int unreadableRun;

    Intake(
            ConsumeLoop source,
            EventReader reader,
            Engine engine,
            Window window,
            Pulse pulse,
            Heartbeat heartbeat,
            SourceChecks checks) {
        this.checks = checks;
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
            retrier.run(() -> checks.run(delivery != null));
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
        private int heartbeats;

        SliceIntake(Delivery.Slice slice, IndexCatalog catalog, Batch batch) {
            this.slice = slice;
            this.catalog = catalog;
            this.batch = batch;
            this.sink = batch.sink(slice.knownSinceNanos());
        }

        void run() {
            reader.read(slice, (record, event) -> take(event), this::setAside);
            batch.events += slice.records().size() - heartbeats;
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
                heartbeats++;
                heartbeat.heard(slice.partition(), event.row());
            }
            long before = batch.immediate;
            classify(event);
            unreadableRun = 0;
            if (!sampled && batch.immediate > before) {
                sampled = true;
                timeOf(event).ifPresent(batch::sample);
            }
        }

        private void classify(CellEvent event) {
            try {
                classifier.classify(event, catalog, sink);
            } catch (UnreadableException e) {
                // An event of the graph as it was before a restore may name a key that is gone. The repair covers it.
                if (timeOf(event).filter(engine.schema().restoredAt()::isAfter).isEmpty()) {
                    throw e;
                }
            }
        }

        private void setAside(ConsumerRecord<byte[], byte[]> record, UnreadableException cause) {
            if (++unreadableRun <= MAX_UNREADABLE_RUN) {
                batch.unreadable.add(DeadLetter.of(
                        record,
                        vertexOfOverlong(record)
                                .map(id -> new UnreadableException(
                                        "a change to vertex " + id + " is too large, as " + cause.getMessage()))
                                .orElse(cause)));
            } else if (batch.losses.isEmpty()) {
                batch.losses.add(
                        "over " + MAX_UNREADABLE_RUN + " records in a row are unreadable in " + record.topic());
            }
        }

        private Optional<Object> vertexOfOverlong(ConsumerRecord<byte[], byte[]> record) {
            try {
                return reader.rowOfOverlong(record)
                        .map(row -> Columns.vertexId(engine.graph().ids(), row));
            } catch (UnreadableException e) {
                return Optional.empty();
            }
        }

        private Optional<Instant> timeOf(CellEvent event) {
            return event.writtenAt(engine.graph().clock());
        }
    }
}
