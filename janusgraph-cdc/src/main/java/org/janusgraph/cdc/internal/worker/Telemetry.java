package org.janusgraph.cdc.internal.worker;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.common.Metric;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a worker tells of itself: metrics, readiness, and a log line now and then. */
public final class Telemetry implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Telemetry.class);

    private final MeterRegistry registry;
    private final Tags tags;
    private final LagTracker lagTracker;
    private final Retrier retrier;
    private final Duration stall;
    private final List<Meter> meters = new CopyOnWriteArrayList<>();
    private final Map<String, Counter> documents = new ConcurrentHashMap<>();
    private final Map<Object, Collection<String>> holdReasons = new ConcurrentHashMap<>();
    private final Timer commitToIndexed;
    private final Counter events;
    private final Counter deadLetters;
    private final Counter drift;
    private volatile int repairsNeeded;

    // The user's registry may keep nothing, so the log counts for itself.
    private final Environment environment;
    private final Stopwatch sinceLog;
    private final LongAdder eventsToLog = new LongAdder();
    private final LongAdder documentsToLog = new LongAdder();
    private final LongAdder lettersToLog = new LongAdder();

    public Telemetry(
            Environment environment,
            MeterRegistry registry,
            String keyspace,
            WorkerSettings settings,
            LagTracker lagTracker,
            Retrier retrier) {
        this.environment = environment;
        this.sinceLog = environment.stopwatch();
        this.registry = registry;
        this.tags = Tags.of("keyspace", keyspace, "group", settings.groupId());
        this.lagTracker = lagTracker;
        this.retrier = retrier;
        this.stall = settings.millis(WorkerSettings.STALL_MS);
        commitToIndexed = Metric.COMMIT_TO_INDEXED.timer(registry, tags);
        events = Metric.EVENTS.counter(registry, tags);
        deadLetters = Metric.DEAD_LETTERS.counter(registry, tags);
        drift = Metric.SWEEP_DRIFT.counter(registry, tags);
        meters.addAll(List.of(commitToIndexed, events, deadLetters, drift));
        gauge(Metric.LAG, () -> lagTracker.lag().toMillis() / 1000.0);
        gauge(Metric.LAG_EVENTS, lagTracker::eventsWaiting);
        gauge(Metric.SILENCE, () -> lagTracker.silence().toMillis() / 1000.0);
        gauge(Metric.READY, () -> problem().isEmpty() ? 1 : 0);
        gauge(Metric.OUTAGES, () -> retrier.outages().size());
        gauge(Metric.MISSING_INDEXES, () -> holdReasons().size());
        gauge(Metric.REPAIRS_NEEDED, () -> repairsNeeded);
    }

    private void gauge(Metric metric, Supplier<Number> value) {
        meters.add(metric.gauge(registry, tags, value));
    }

    /** Why the worker is not ready. */
    Optional<String> problem() {
        if (!holdReasons().isEmpty()) {
            return Optional.of("Holding offsets, because " + String.join(" and ", holdReasons()));
        }
        Duration still = lagTracker.standstill();
        List<String> outages = retrier.outages();
        if (still.compareTo(stall) > 0) {
            String cause = lagTracker.eventsWaiting() == 0
                    ? "no heartbeat comes back, so capture is down or far behind"
                    : "a server is slow to answer";
            return Optional.of(String.format(
                    Locale.ROOT,
                    "Nothing has moved for %d s, with %d events waiting: %s",
                    still.toSeconds(),
                    lagTracker.eventsWaiting(),
                    outages.isEmpty() ? cause : String.join("; ", outages)));
        }
        // With no partition it is either a spare, or cannot get into its group.
        return lagTracker.partitions().isEmpty() ? outages.stream().findFirst() : Optional.empty();
    }

    private Set<String> holdReasons() {
        return ImmutableSortedSet.copyOf(Iterables.concat(holdReasons.values()));
    }

    void holding(HeldWork source, Collection<String> reasons) {
        holdReasons.put(source, List.copyOf(reasons));
    }

    void repairsNeeded(int count) {
        repairsNeeded = count;
    }

    void finished(PendingWork work) {
        Instant now = environment.now();
        work.sampledWrites.forEach(
                written -> commitToIndexed.record(Comparators.max(Duration.ZERO, Duration.between(written, now))));
        events.increment((double) work.events);
        eventsToLog.add(work.events);
        setAside(work.unreadable.size());
        lagTracker.indexed(work.newestWrites);
    }

    public void applied(ApplyResult outcome) {
        outcome.documentsByIndex().forEach((index, count) -> documentsOf(index).increment((double) count));
        documentsToLog.add(outcome.documents());
        setAside(outcome.refusals().size());
    }

    Counter documentsOf(String index) {
        return documents.computeIfAbsent(index, same -> Metric.DOCUMENTS.counter(registry, tags.and("index", index)));
    }

    private void setAside(int letters) {
        deadLetters.increment(letters);
        lettersToLog.add(letters);
    }

    void swept(Report report) {
        drift.increment((double) report.drift());
    }

    void log() {
        if (eventsToLog.sum() + documentsToLog.sum() > 0) {
            LOG.info(
                    "In the last {} s: {} events, {} documents written or deleted, {} dead letters. Lag: {} s, {} events",
                    sinceLog.elapsed().toSeconds(),
                    eventsToLog.sumThenReset(),
                    documentsToLog.sumThenReset(),
                    lettersToLog.sumThenReset(),
                    lagTracker.lag().toSeconds(),
                    lagTracker.eventsWaiting());
        }
        sinceLog.reset().start();
    }

    /** The registry may outlive the worker, and would hand a successor these dead gauges. */
    @Override
    public void close() {
        Iterables.concat(meters, documents.values()).forEach(registry::remove);
    }
}
