package org.janusgraph.cdc.worker;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.RateLimiter;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.audit.Auditor;
import org.janusgraph.cdc.audit.Part;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.deadletter.DeadLetter;
import org.janusgraph.cdc.deadletter.DeadLetterTopic;
import org.janusgraph.cdc.write.IndexMissingException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repairs what no event can tell of: at once when events are known to be lost, and slowly all the time. */
final class Sweeper {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final Duration TICK = Duration.ofSeconds(2);

    /** How much faster than the sweep a repair goes that is known to be needed. */
    private static final int URGENCY = 25;

    private final Engine engine;
    private final Auditor auditor;
    private final Telemetry telemetry;
    private final IntPredicate ownsShare;
    private final int rate;
    private final Duration pause;

    /** After a repair that could not run, when to try again. */
    private final RateLimiter urgentAttempts = RateLimiter.create(1.0 / 30);

    /** @param ownsShare whether this worker is the one in its group to do the work of that number */
    Sweeper(
            Engine engine,
            DeadLetterTopic deadLetters,
            Telemetry telemetry,
            WorkerSettings settings,
            IntPredicate ownsShare) {
        this.engine = engine;
        this.telemetry = telemetry;
        this.auditor = new Auditor(engine, outcome -> {
            engine.retrier()
                    .run(() -> deadLetters.publishUnlessListed(Lists.transform(outcome.refusals(), DeadLetter::of)));
            telemetry.applied(outcome);
        });
        this.ownsShare = ownsShare;
        this.rate = settings.number(Setting.SWEEP_RATE);
        this.pause = settings.millis(Setting.SWEEP_PAUSE_MS);
    }

    void sweepUntilStopped() {
        try (auditor) {
            while (true) {
                engine.retrier().sleep(pause);
                attempt(this::sweep);
            }
        }
    }

    void repairLossesUntilStopped() {
        while (true) {
            engine.retrier().sleep(TICK);
            repairIfNeeded();
        }
    }

    private void sweep() {
        List<Part> parts = new ArrayList<>();
        for (List<Part> phase :
                auditor.repairPhases(new ScanOptions().rate(rate).progress(LOG::warn))) {
            parts.addAll(phase);
            // A worker that is often restarted would otherwise never reach the end.
            Collections.shuffle(parts.subList(parts.size() - phase.size(), parts.size()));
        }
        List<CompletableFuture<Report>> reports = new ArrayList<>();
        for (Part part : parts) {
            if (ownsShare.test(part.number())) {
                reports.add(part.run());
            }
        }
        Report total = new Report();
        for (CompletableFuture<Report> report : reports) {
            engine.retrier().await(report, ChronoUnit.FOREVER.getDuration());
            total.addAll(report.join());
        }
        warnOfFailures(total);
        telemetry.swept(total);
        if (!reports.isEmpty()) {
            String result = reports.size() + " of " + parts.size() + " parts: " + total.summary();
            LOG.info("Swept {}", result);
            engine.retrier().run(() -> engine.graph().storedSettings().noteSweep(result));
        }
    }

    private void repairIfNeeded() {
        Set<String> damaged = ownsShare.test(0)
                ? engine.retrier()
                        .get(engine.graph().storedSettings()::repairsNeeded)
                        .keySet()
                : Set.of();
        if (!damaged.isEmpty()
                && !Collections.disjoint(damaged, auditor.comparableBackingIndexes())
                && urgentAttempts.tryAcquire()) {
            attempt(this::repairAtOnce);
        }
    }

    private void repairAtOnce() {
        List<?> before = circumstances();
        Report report = auditor.repair(new ScanOptions().rate((double) rate * URGENCY), false);
        LOG.info("Repaired after a loss: {}", report.summary());
        warnOfFailures(report);
        if (!report.isComplete()) {
            LOG.warn("Some rows or indexes could not be scanned, so the repair stays needed.");
            // Until something changes, another attempt would end the same way.
            Stopwatch waited = Stopwatch.createStarted();
            while (waited.elapsed().compareTo(pause) < 0 && circumstances().equals(before)) {
                engine.retrier().sleep(TICK);
            }
        }
    }

    private List<?> circumstances() {
        return List.of(engine.retrier().get(engine.graph().storedSettings()::repairsNeeded), auditor.unusableIndexes());
    }

    private static void warnOfFailures(Report whole) {
        Report report = whole.withoutValues();
        for (String index : report.indexes()) {
            report.failures(index).stream()
                    .findFirst()
                    .ifPresent(example -> LOG.warn(
                            "The worker cannot repair by itself all of {}, which has {} failure(s), such as: {}",
                            index,
                            report.count(index, Report.Count.FAILED),
                            example));
        }
    }

    private void attempt(Runnable repair) {
        try {
            if (!auditor.comparableBackingIndexes().isEmpty()) {
                repair.run();
            }
        } catch (CdcConfigurationException | IndexMissingException e) {
            LOG.warn("The worker cannot repair by itself: {}", e.getMessage());
        } catch (RuntimeException e) {
            // Indexing matters more than the sweep, so it goes on.
            engine.retrier().checkRunning();
            LOG.error("A repair failed", e);
        }
    }
}
