package org.janusgraph.cdc.capture;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.janusgraph.cdc.capture.kafka.LostChanges;
import org.janusgraph.cdc.capture.kafka.Publisher;
import org.janusgraph.cdc.capture.read.SegmentReader;
import org.janusgraph.cdc.capture.segment.Ledger;
import org.janusgraph.cdc.capture.segment.OverflowSentinel;
import org.janusgraph.cdc.capture.segment.Segment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves {@code cdc_raw} into Kafka. A position is noted, and a segment removed, only after Kafka has answered. */
final class SegmentSender {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentSender.class);
    /** A read can meet a marker that Cassandra is just writing, so only a problem that stays is damage. */
    private static final int ATTEMPTS = 3;

    private final Path cdcRaw;
    private final Path kept;
    private final Ledger ledger;
    private final SegmentReader reader;
    private final Publisher publisher;
    private final Health health;
    private final LossReporter losses;
    private final OverflowSentinel sentinel;
    /** The segment of which the workers know that its later writes cannot be read. */
    private @Nullable String hidden;

    SegmentSender(
            Path cdcRaw,
            Path kept,
            Ledger ledger,
            OverflowSentinel sentinel,
            SegmentReader reader,
            Publisher publisher,
            Health health,
            LossReporter losses) {
        this.cdcRaw = cdcRaw;
        this.kept = kept;
        this.ledger = ledger;
        this.sentinel = sentinel;
        this.reader = reader;
        this.publisher = publisher;
        this.health = health;
        this.losses = losses;
    }

    /** Sends all that is synced now. After any failure, call it again. */
    void drain() throws IOException, InterruptedException, ExecutionException {
        Instant start = Instant.now();
        reportDeletedSegments();
        List<Segment> segments = sentinel.followSegments();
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
                finish(segment);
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
        boolean missing = !sentinel.isIntact();
        if (!known.isEmpty()) {
            losses.inSegment(known.get(0), "it was deleted before Kafka had all of it");
        } else if (missing || !strays.isEmpty()) {
            losses.ofUnseenSegments();
        }
        for (String name : known) {
            ledger.remove(name);
        }
        for (Path index : strays) {
            Files.deleteIfExists(index);
        }
        if (missing) {
            sentinel.create();
        }
    }

    private void send(Segment segment) throws IOException, InterruptedException, ExecutionException {
        Ledger.Entry before = ledger.get(segment.name());
        for (int attempt = 1; ; attempt++) {
            health.waitingFor("Kafka to take records, or Cassandra to tell its schema");
            SegmentReader.Result result = reader.read(segment, before.position());
            health.waitingFor("Kafka to acknowledge");
            LostChanges lost =
                    LostChanges.worse(result.lost(), publisher.awaitDelivery().orElse(null));
            // Such damage comes back at every read. One more report, at the segment's end, covers those.
            boolean again = result.hidesTheRest() && segment.name().equals(hidden) && !segment.complete();
            if (result.damage() == null || again || attempt == ATTEMPTS) {
                health.unreadable(again ? "Cannot read " + segment.name() + ": " + result.damage() : null);
                if (result.damage() != null && !again) {
                    lost = new LostChanges(result.damage(), true);
                }
                report(segment, lost, before.damaged());
                if (result.hidesTheRest()) {
                    hidden = segment.name();
                }
                ledger.acknowledge(losses.inKafka());
                ledger.put(segment.name(), new Ledger.Entry(result.position(), before.damaged() || lost != null));
                return;
            }
            Thread.sleep(100);
        }
    }

    private void report(Segment segment, @Nullable LostChanges lost, boolean reportedBefore)
            throws InterruptedException, ExecutionException {
        if (lost != null && lost.ofGraph()) {
            losses.inSegment(segment.name(), lost.reason());
        } else if (lost != null && !reportedBefore) {
            losses.ofAnotherTable(segment.name(), lost.reason());
        }
    }

    /** The ledger forgets it first: a segment that is still there is only sent again, but a missing one is a loss. */
    private void finish(Segment segment) throws IOException {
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
        sentinel.pass(segment);
    }
}
