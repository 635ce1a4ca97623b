package org.janusgraph.cdc.internal.worker;

import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.ChangeClassifier;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.schema.IndexCatalog;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.janusgraph.cdc.internal.source.Delivery;
import org.janusgraph.cdc.internal.source.Partition;
import org.janusgraph.cdc.internal.source.PartitionEvents;
import org.janusgraph.cdc.internal.source.RawRecord;
import org.janusgraph.cdc.patch.core.Signal;
import org.janusgraph.diskstorage.util.time.TimestampProvider;
import org.jspecify.annotations.Nullable;

/** Turns one source's events into the changes that they call for. Not thread-safe. */
public final class DeliveryReader {
    /** Past this many in a row, one repair serves better than a dead letter for each. */
    private static final int MAX_UNREADABLE_RUN = 500;

    /** Records set aside since the last good one. */
    private int unreadableRun;

    private final Environment environment;
    private final TimestampProvider writeClock;
    private final SchemaWatcher schema;
    private final ChangeClassifier classifier;
    private final LagTracker lagTracker;
    private final BiConsumer<Partition, byte[]> onHeartbeat;

    public DeliveryReader(
            Environment environment,
            TimestampProvider writeClock,
            SchemaWatcher schema,
            ChangeClassifier classifier,
            LagTracker lagTracker,
            BiConsumer<Partition, byte[]> onHeartbeat) {
        this.environment = environment;
        this.writeClock = writeClock;
        this.schema = schema;
        this.classifier = classifier;
        this.lagTracker = lagTracker;
        this.onHeartbeat = onHeartbeat;
    }

    PendingWork workFor(Delivery delivery) {
        // The schema is read after the events arrived, or a new index's first events could be dropped as unindexed.
        IndexCatalog catalog = schema.read();
        PendingWork work = new PendingWork(environment.nanoTime());
        work.checkpoint.extendTo(delivery.checkpoint());
        work.losses.addAll(delivery.gaps());
        delivery.events().forEach(events -> new PartitionReader(events, catalog, work).run());
        return work;
    }

    /** A write time costs a full parse, so only the first event, the first change and the last event are asked. */
    private final class PartitionReader implements PartitionEvents.Handler {
        private ChangeClassifier.Sink sink;
        private @Nullable CellEvent last;
        private boolean sampled;
        private final PartitionEvents events;
        private final IndexCatalog catalog;
        private final PendingWork work;

        PartitionReader(PartitionEvents events, IndexCatalog catalog, PendingWork work) {
            this.events = events;
            this.catalog = catalog;
            this.work = work;
            this.sink = work.sink(events.knownSinceNanos(), Instant.MAX);
        }

        void run() {
            work.events += events.size();
            events.read(this);
            Optional.ofNullable(last)
                    .flatMap(this::timeOf)
                    .ifPresent(time -> work.newestWrites.put(events.partition(), time));
        }

        @Override
        public void event(RawRecord record, CellEvent event) {
            if (last == null) {
                lagTracker.arrived(events.partition(), timeOf(event));
                timeOf(event).ifPresent(first -> sink = work.sink(events.knownSinceNanos(), first));
            }
            last = event;
            if (Signal.HEARTBEAT.isIn(event.column())) {
                work.events--;
                onHeartbeat.accept(events.partition(), event.row());
            }
            long before = work.immediate;
            classify(event);
            unreadableRun = 0;
            if (!sampled && work.immediate > before) {
                sampled = true;
                timeOf(event).ifPresent(work::sample);
            }
        }

        private void classify(CellEvent event) {
            try {
                classifier.classify(event, catalog, sink);
            } catch (UnreadableException e) {
                // An event of the graph as it was before a restore may name a key that is gone. The repair covers it.
                if (timeOf(event).filter(schema.restoredAt()::isAfter).isEmpty()) {
                    throw e;
                }
            }
        }

        @Override
        public void unreadable(RawRecord record, UnreadableException cause) {
            if (++unreadableRun <= MAX_UNREADABLE_RUN) {
                work.unreadable.add(DeadLetter.of(record, cause, environment.now()));
            } else if (work.losses.isEmpty()) {
                work.losses.add("over " + MAX_UNREADABLE_RUN + " records in a row are unreadable in "
                        + record.partition.topic());
            }
        }

        private Optional<Instant> timeOf(CellEvent event) {
            return event.writtenAt(writeClock);
        }
    }
}
