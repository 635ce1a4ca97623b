package org.janusgraph.cdc.internal.worker;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.runtime.Throttle;
import org.janusgraph.cdc.internal.scan.IndexSelection;
import org.janusgraph.cdc.internal.scan.Scans;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repairs what no event can tell of: at once when events are known to be lost, and slowly all the time. */
public final class Sweeper {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final Duration TICK = Duration.ofSeconds(2);
    private static final Duration RETRY_AFTER = Duration.ofSeconds(30);

    /** How much faster than the sweep a repair goes that is known to be needed. */
    private static final int URGENCY = 25;

    private final int rate;
    private final Duration pause;
    /** After a repair that could not run, when to try again. */
    private final Throttle urgentAttempts;

    /** What the last repair met, if it could not finish. Until that changes, another is likely to end the same way. */
    private List<?> unfinishedUnder = List.of();

    private final Stopwatch sinceRepair;

    /** Doubles with each repair that could not finish, up to the pause. */
    private Duration nextAttemptAfter = RETRY_AFTER;

    private final Retrier retrier;
    private final StoredSettings stored;
    private final IndexSelection selection;
    private final Scans scans;
    private final Telemetry telemetry;
    private final IntPredicate ownsShare;

    /** @param ownsShare whether this worker is the one in its group to do the work of that number */
    public Sweeper(
            Environment environment,
            Retrier retrier,
            WorkerSettings settings,
            StoredSettings stored,
            IndexSelection selection,
            Scans scans,
            Telemetry telemetry,
            IntPredicate ownsShare) {
        this.sinceRepair = environment.stopwatch();
        this.retrier = retrier;
        this.stored = stored;
        this.selection = selection;
        this.scans = scans;
        this.telemetry = telemetry;
        this.ownsShare = ownsShare;
        this.rate = settings.number(WorkerSettings.SWEEP_RATE);
        this.pause = settings.millis(WorkerSettings.SWEEP_PAUSE_MS);
        this.urgentAttempts = new Throttle(environment, RETRY_AFTER);
    }

    /** A {@link Task}. */
    public Duration sweepOnce() {
        attempt(() -> scans.sweep(new ScanOptions().rate(rate).progress(LOG::warn), ownsShare)
                .ifPresent(result -> {
                    warnOfFailures(result.report());
                    telemetry.swept(result.report());
                    LOG.info("Swept {}", result);
                    retrier.run(() -> stored.noteSweep(result.toString()));
                }));
        return pause;
    }

    /** A {@link Task} of its own, since one pass of the sweep can take days. */
    public Duration repairLosses() {
        repairIfNeeded();
        return TICK;
    }

    private void repairIfNeeded() {
        Set<String> damaged =
                ownsShare.test(0) ? retrier.get(stored::repairsNeeded).keySet() : Set.of();
        if (!damaged.isEmpty()
                && !Collections.disjoint(damaged, selection.comparableBackingIndexes())
                && (sinceRepair.elapsed().compareTo(nextAttemptAfter) > 0
                        || !circumstances().equals(unfinishedUnder))
                && urgentAttempts.tryAcquire()) {
            attempt(this::repairAtOnce);
        }
    }

    private void repairAtOnce() {
        List<?> before = circumstances();
        Report report = scans.repair(new ScanOptions().rate((double) rate * URGENCY), false);
        LOG.info("Repaired after a loss: {}", report.summary());
        warnOfFailures(report);
        unfinishedUnder = report.isComplete() ? List.of() : before;
        nextAttemptAfter = report.isComplete() ? RETRY_AFTER : Comparators.min(pause, nextAttemptAfter.multipliedBy(2));
        sinceRepair.reset().start();
        if (!report.isComplete()) {
            LOG.warn("Some rows or indexes could not be scanned, so the repair stays needed.");
        }
    }

    private List<?> circumstances() {
        return List.of(retrier.get(stored::repairsNeeded), selection.unusableIndexes());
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
            if (!selection.comparableBackingIndexes().isEmpty()) {
                selection.forgetTypes();
                repair.run();
            }
        } catch (CdcConfigurationException | UnusableIndexException e) {
            LOG.warn("The worker cannot repair by itself: {}", e.getMessage());
        } catch (RuntimeException e) {
            // Indexing matters more than the sweep, so it goes on.
            retrier.checkRunning();
            LOG.error("A repair failed", e);
        }
    }
}
