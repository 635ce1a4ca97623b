package org.janusgraph.cdc.common;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Every metric. A test holds docs/monitoring.md, the alert rules and the dashboard to what is served. */
public enum Metric {
    COMMIT_TO_INDEXED("commit.to.indexed", null, "From a commit until its document was written"),
    LAG("lag", "seconds", "Every commit older than this is indexed"),
    LAG_EVENTS("lag.events", null, "Events in Kafka that are not indexed yet"),
    SILENCE("silence", "seconds", "For how long an idle worker has heard nothing, not even a heartbeat"),
    READY("ready", null, "1 while the readiness probe passes"),
    OUTAGES("outages", null, "Servers that the worker is waiting for"),
    MISSING_INDEXES("missing.indexes", null, "Indexes that were dropped, or lack their mappings"),
    REPAIRS_NEEDED("repairs.needed", null, "Backing indexes that are known to have lost changes"),
    EVENTS("events", null, "Events consumed"),
    DOCUMENTS("documents", null, "Documents written or deleted"),
    DEAD_LETTERS("dead.letters", null, "Dead letters sent"),
    SWEEP_DRIFT("sweep.drift", null, "Wrong documents that the sweep found"),
    CAPTURE_HEALTHY("capture.healthy", null, "1 while the health check passes"),
    CAPTURE_LAG("capture.lag", "seconds", "Kafka has every synced write older than this"),
    CAPTURE_BACKLOG("capture.backlog", "bytes", "Commit log that Kafka does not have yet"),
    CAPTURE_RAW_USED("capture.raw.used", "bytes", "The size of cdc_raw"),
    CAPTURE_RAW_LIMIT("capture.raw.limit", "bytes", "The size of cdc_raw at which Cassandra drops its oldest segments"),
    CAPTURE_RECORDS("capture.records", null, "Records that Kafka has acknowledged"),
    CAPTURE_LOSSES("capture.losses", null, "Losses that capture has reported"),
    CAPTURE_KEPT_SEGMENTS("capture.kept.segments", null, "Segments kept because they could not be delivered whole");

    private final String id;
    private final @Nullable String unit;
    private final String meaning;

    Metric(String name, @Nullable String unit, String meaning) {
        this.id = "janusgraph.cdc." + name;
        this.unit = unit;
        this.meaning = meaning;
    }

    public Gauge gauge(MeterRegistry registry, Tags tags, Supplier<Number> value) {
        return Gauge.builder(id, value)
                .tags(tags)
                .baseUnit(unit)
                .description(meaning)
                .register(registry);
    }

    public Counter counter(MeterRegistry registry, Tags tags) {
        return Counter.builder(id).tags(tags).description(meaning).register(registry);
    }

    public Timer timer(MeterRegistry registry, Tags tags) {
        Duration[] buckets = LongStream.of(50, 100, 200, 400, 1_000, 2_000, 5_000, 15_000, 60_000, 300_000, 3_600_000)
                .mapToObj(Duration::ofMillis)
                .toArray(Duration[]::new);
        return Timer.builder(id)
                .tags(tags)
                .description(meaning)
                .serviceLevelObjectives(buckets)
                .register(registry);
    }
}
