package org.janusgraph.cdc.capture;

import org.janusgraph.cdc.capture.read.Connector;
import java.util.concurrent.ExecutionException;
import java.nio.file.Files;
import java.io.IOException;
import java.time.Instant;
import org.janusgraph.cdc.capture.segment.Ledger;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import java.nio.file.Path;
import org.janusgraph.cdc.capture.publish.Publisher;
import org.janusgraph.cdc.capture.segment.Segment;
import org.janusgraph.cdc.capture.read.SegmentReader;
import io.micrometer.core.instrument.Counter;
/** Moves {@code cdc_raw} into Kafka. A position is noted, and a segment removed, only after Kafka has answered. */
final class Pump {
    private static final Logger LOG = LoggerFactory.getLogger(Pump.class);
    /** A read can meet a marker that Cassandra is just writing, so only a problem that stays is damage. */
    private static final int ATTEMPTS = 3;

    private final Path cdcRaw;
    private final Path kept;
    private final Ledger ledger;
    private final Connector connector;
    private final SegmentReader reader;
    private final Publisher publisher;
    private final Health health;
    private final Counter losses;

    Pump(Path cdcRaw, Path kept, Ledger ledger, Connector connector, Publisher publisher, Health health, Counter losses) {
        this.cdcRaw = cdcRaw;
        this.kept = kept;
        this.ledger = ledger;
        this.connector = connector;
        this.reader = new SegmentReader(connector);
        this.publisher = publisher;
        this.health = health;
        this.losses = losses;
    }

    /** Sends all that is synced now. After any failure, call it again. */
    void drain() throws IOException, InterruptedException, ExecutionException {
        Instant start = Instant.now();
        for (String name : ledger.names()) {
            if (Files.notExists(cdcRaw.resolve(name))) {
                reportLoss(name, "it was deleted before Kafka had all of it");
                ledger.remove(name);
            }
        }
        List<Segment> segments = Segment.allIn(cdcRaw);
        for (Segment segment : segments) {
            ledger.note(segment.name());
        }
        for (Segment segment : segments) {
            if (segment.complete()) {
                health.currentAsOf(segment.lastSync());
            }
            while (ledger.get(segment.name()).position() < segment.end()) {
                if (Files.notExists(segment.log())) {
                    return;
                }
                send(segment);
                health.moved();
            }
            if (segment.complete() && Files.exists(segment.log())) {
                retire(segment);
            }
        }
        health.currentAsOf(start);
        health.moved();
    }

    private void send(Segment segment) throws IOException, InterruptedException, ExecutionException {
        Ledger.Entry before = ledger.get(segment.name());
        for (int attempt = 1; ; attempt++) {
            health.waitingFor("Kafka to take records, or Cassandra to tell its schema");
            SegmentReader.Stretch stretch = reader.read(segment, before.position());
            health.waitingFor("Kafka to acknowledge");
            boolean whole = publisher.awaitDelivery();
            String problem = stretch.problem();
            if (problem == null || before.damaged() || attempt == ATTEMPTS) {
                // Past a damaged marker, every later write to the segment is hidden too. One more report covers those.
                boolean again = problem != null && before.damaged() && !segment.complete();
                health.blind(again ? "Cannot read " + segment.name() + ": " + problem : null);
                if (!whole) {
                    reportLoss(segment.name(), "Kafka refused one of its records as too large");
                } else if (problem != null && !again) {
                    reportLoss(segment.name(), problem);
                }
                ledger.put(segment.name(), new Ledger.Entry(stretch.position(), before.damaged() || problem != null || !whole));
                return;
            }
            Thread.sleep(100);
        }
    }

    private void reportLoss(String segment, String problem) throws InterruptedException, ExecutionException {
        connector.queueLoss(segment, "capture could not deliver all of " + segment + ": " + problem);
        publisher.awaitDelivery();
        losses.increment();
        LOG.error("Could not deliver all of {}: {}. The workers were told to repair.", segment, problem);
    }

    /** The ledger forgets it first: a segment that is still there is only sent again, but a missing one is a loss. */
    private void retire(Segment segment) throws IOException {
        boolean damaged = ledger.get(segment.name()).damaged();
        ledger.remove(segment.name());
        if (damaged) {
            segment.moveTo(kept);
            LOG.warn("Kept {} in {}", segment.name(), kept);
        } else {
            segment.delete();
        }
    }
}
