package org.janusgraph.cdc.capture;

import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.janusgraph.cdc.capture.publish.Publisher;
import org.janusgraph.cdc.capture.read.Connector;
import org.janusgraph.cdc.capture.read.SegmentReader;
import org.janusgraph.cdc.capture.segment.Ledger;
import org.janusgraph.cdc.capture.segment.Segment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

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

    Pump(
            Path cdcRaw,
            Path kept,
            Ledger ledger,
            Connector connector,
            Publisher publisher,
            Health health,
            Counter losses) {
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
            while (ledger.get(segment.name()).position() < segment.end()) {
                if (Files.notExists(segment.log())) {
                    return;
                }
                send(segment);
                health.moved();
            }
            if (segment.complete() && Files.exists(segment.log())) {
                retire(segment);
                health.currentAsOf(segment.lastSync());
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
            Optional<String> skipped = publisher.awaitDelivery();
            // Such a problem comes back at every read. One more report, at the segment's end, covers those.
            boolean again = stretch.hidesTheRest() && before.damaged() && !segment.complete();
            if (stretch.problem() == null || again || attempt == ATTEMPTS) {
                health.blind(again ? "Cannot read " + segment.name() + ": " + stretch.problem() : null);
                Optional<String> loss = skipped.or(() -> Optional.ofNullable(again ? null : stretch.problem()));
                if (loss.isPresent()) {
                    reportLoss(segment.name(), loss.get());
                }
                ledger.put(segment.name(), new Ledger.Entry(stretch.position(), before.damaged() || loss.isPresent()));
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
        Ledger.Entry done = ledger.get(segment.name());
        ledger.remove(segment.name());
        try {
            if (done.damaged()) {
                segment.moveTo(kept);
                LOG.warn("Kept {} in {}", segment.name(), kept);
            } else {
                segment.delete();
            }
        } catch (IOException e) {
            ledger.put(segment.name(), done);
            throw e;
        }
    }
}
