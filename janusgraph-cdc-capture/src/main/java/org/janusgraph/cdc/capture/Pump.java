package org.janusgraph.cdc.capture;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.janusgraph.cdc.capture.publish.Omission;
import org.janusgraph.cdc.capture.publish.Publisher;
import org.janusgraph.cdc.capture.read.SegmentReader;
import org.janusgraph.cdc.capture.segment.Ledger;
import org.janusgraph.cdc.capture.segment.Segment;
import org.janusgraph.cdc.capture.segment.Tripwire;
import org.jspecify.annotations.Nullable;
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
    private final SegmentReader reader;
    private final Publisher publisher;
    private final Health health;
    private final Losses losses;
    private final Tripwire tripwire;
    /** The segment of which the workers know that its later writes cannot be read. */
    private @Nullable String hidden;

    Pump(
            Path cdcRaw,
            Path kept,
            Ledger ledger,
            Tripwire tripwire,
            SegmentReader reader,
            Publisher publisher,
            Health health,
            Losses losses) {
        this.cdcRaw = cdcRaw;
        this.kept = kept;
        this.ledger = ledger;
        this.tripwire = tripwire;
        this.reader = reader;
        this.publisher = publisher;
        this.health = health;
        this.losses = losses;
    }

    /** Sends all that is synced now. After any failure, call it again. */
    void drain() throws IOException, InterruptedException, ExecutionException {
        Instant start = Instant.now();
        reportDeletedSegments();
        List<Segment> segments = tripwire.followSegments();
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

    private void reportDeletedSegments() throws IOException, InterruptedException, ExecutionException {
        List<String> known = ledger.names().stream()
                .filter(name -> Files.notExists(cdcRaw.resolve(name)))
                .sorted()
                .toList();
        List<Path> strays = Segment.strayIndexesIn(cdcRaw);
        boolean tripped = !tripwire.isIntact();
        if (!known.isEmpty()) {
            losses.inSegment(known.get(0), "it was deleted before Kafka had all of it");
        } else if (tripped || !strays.isEmpty()) {
            losses.ofUnseenSegments();
        }
        for (String name : known) {
            ledger.remove(name);
        }
        for (Path index : strays) {
            Files.deleteIfExists(index);
        }
        if (tripped) {
            tripwire.lay();
        }
    }

    private void send(Segment segment) throws IOException, InterruptedException, ExecutionException {
        Ledger.Entry before = ledger.get(segment.name());
        for (int attempt = 1; ; attempt++) {
            health.waitingFor("Kafka to take records, or Cassandra to tell its schema");
            SegmentReader.Stretch stretch = reader.read(segment, before.position());
            health.waitingFor("Kafka to acknowledge");
            Omission omission = Omission.graver(
                    stretch.omission(), publisher.awaitDelivery().orElse(null));
            // Such damage comes back at every read. One more report, at the segment's end, covers those.
            boolean again = stretch.hidesTheRest() && segment.name().equals(hidden) && !segment.complete();
            if (stretch.damage() == null || again || attempt == ATTEMPTS) {
                health.blind(again ? "Cannot read " + segment.name() + ": " + stretch.damage() : null);
                if (stretch.damage() != null && !again) {
                    omission = new Omission(stretch.damage(), true);
                }
                report(segment, omission, before.damaged());
                if (stretch.hidesTheRest()) {
                    hidden = segment.name();
                }
                ledger.acknowledge(losses.inKafka());
                ledger.put(segment.name(), new Ledger.Entry(stretch.position(), before.damaged() || omission != null));
                return;
            }
            Thread.sleep(100);
        }
    }

    private void report(Segment segment, @Nullable Omission omission, boolean reportedBefore)
            throws InterruptedException, ExecutionException {
        if (omission != null && omission.ofGraph()) {
            losses.inSegment(segment.name(), omission.reason());
        } else if (omission != null && !reportedBefore) {
            losses.ofAnotherTable(segment.name(), omission.reason());
        }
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
        tripwire.pass(segment);
    }
}
