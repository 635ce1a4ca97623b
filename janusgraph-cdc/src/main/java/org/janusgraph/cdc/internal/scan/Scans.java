package org.janusgraph.cdc.internal.scan;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.index.IndexReader;
import org.janusgraph.cdc.internal.index.Indexes;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.core.schema.SchemaStatus;

/** Verify, repair, backfill and the sweep: what each does, and in which order. */
public final class Scans {
    private final Environment environment;
    private final Retrier retrier;
    private final String graphName;
    private final StoredSettings stored;
    private final Indexes writers;
    private final IndexSelection selection;
    private final Comparisons comparisons;
    private final IndexRegistration registration;
    private final IndexEnabler enabler;

    public Scans(
            Environment environment,
            Retrier retrier,
            String graphName,
            StoredSettings stored,
            Indexes writers,
            IndexSelection selection,
            Comparisons comparisons,
            IndexRegistration registration,
            IndexEnabler enabler) {
        this.environment = environment;
        this.retrier = retrier;
        this.graphName = graphName;
        this.stored = stored;
        this.writers = writers;
        this.selection = selection;
        this.comparisons = comparisons;
        this.registration = registration;
        this.enabler = enabler;
    }

    public Report verify(ScanOptions options) {
        Tally tally = new Tally();
        List<DocumentChecker> checkers = selection.checkers(options);
        checkers.removeIf(checker -> leavesOut(checker, checker.obstacle(false), tally));
        for (DocumentChecker checker : checkers) {
            checker.absence().ifPresent(reason -> {
                options.progress()
                        .accept("Every document of " + checker.index.name() + " counts as missing: " + reason);
                tally.failIndex(checker.index.name(), reason);
                checker.assumeEmpty();
            });
        }
        ScanRate rate = new ScanRate(environment, retrier, options.rate());
        Comparison comparison = comparisons.toVerify(options, checkers, rate);
        tally.addAll(runner(options, rate, indexesOf(checkers), "verify")
                .doubtingEarlierFindings()
                .finish(comparison));
        return tally.report();
    }

    /**
     * A complete one also clears the {@code repair-needed} notices that were there when it began.
     *
     * @param byAPerson whether it may also make a dropped index anew, and enable a new one
     */
    public Report repair(ScanOptions options, boolean byAPerson) {
        Preconditions.checkArgument(!options.sample(), "A sample cannot repair");

        if (byAPerson) {
            registration.await(indexesOf(selection.checkersOf(selection.select(options))), options);
        }
        Tally tally = new Tally();
        List<DocumentChecker> checkers = selection.checkers(options);
        checkers.removeIf(checker -> leavesOut(checker, checker.obstacle(true), tally));
        if (byAPerson) {
            checkers.forEach(checker -> recreate(checker.reader, options.allowMassDelete(), options));
        }
        checkers.removeIf(checker -> leavesOut(checker, checker.absence(), tally));
        Map<String, String> notices = noticesFor(checkers);
        ScanRate rate = new ScanRate(environment, retrier, options.rate());
        Comparison comparison = comparing(options, checkers, rate);
        for (DocumentChecker checker : checkers) {
            comparison.massDeleteWarning(checker).ifPresent(warning -> {
                throw new CdcConfigurationException("Nothing was repaired: " + warning);
            });
        }
        ScanRunner runner =
                runner(options, rate, indexesOf(checkers), "repair " + notices).doubtingEarlierRun();
        runner.run(comparison::previewParts, comparison.graphParts()).run(comparison.indexParts());
        List<DocumentChecker> blind =
                where(checkers, checker -> checker.isPartlyBlind() && !comparison.mayBeShared(checker));
        if (!blind.isEmpty()) {
            options.progress()
                    .accept("Writing every document of " + indexesOf(blind) + ", whose _source leaves out fields");
            runner.recheck(comparisons.backfill(options, indexesOf(blind), rate, comparison));
        }
        tally.addAll(runner.finish());
        if (byAPerson) {
            conclude(indexesOf(checkers), tally, options);
        }
        clear(Maps.filterKeys(notices, selection.comparableBackingIndexes()::contains), tally, options);
        return tally.report();
    }

    private Map<String, String> noticesFor(List<DocumentChecker> checkers) {
        // An index that was just made anew gives cause for a notice, and this run answers that one too.
        where(checkers, checker -> checker.managed)
                .forEach(checker -> retrier.run(() -> writers.of(checker.index).checkHistory(checker.index)));
        return retrier.get(stored::repairsNeeded);
    }

    private void clear(Map<String, String> notices, Tally tally, ScanOptions options) {
        if (options.shards() == 1
                && options.indexes().isEmpty()
                && tally.report().isComplete()) {
            notices.forEach((backingIndex, notice) -> retrier.run(() -> stored.clearRepair(backingIndex, notice)));
        }
    }

    /**
     * One worker's share of a slow repair. It is empty if the worker has none.
     *
     * @param ownsShare whether this worker is the one to do the part of that number
     */
    public Optional<SweepResult> sweep(ScanOptions options, IntPredicate ownsShare) {
        ScanRate rate = new ScanRate(environment, retrier, options.rate());
        List<DocumentChecker> checkers = selection.checkersOf(selection.select(options));
        checkers.removeIf(checker -> sweepLeavesOut(checker, checker.trouble(), options));
        Comparison all = comparing(options, List.copyOf(checkers), rate);
        boolean fewer = checkers.removeIf(checker -> sweepLeavesOut(checker, all.massDeleteWarning(checker), options));
        Comparison comparison = fewer ? comparing(options, checkers, rate) : all;
        if (fewer) {
            checkers.forEach(comparison::massDeleteWarning);
        }
        List<ScanPart> parts = new ArrayList<>();
        for (List<ScanPart> phase : List.of(comparison.graphParts(), comparison.indexParts())) {
            parts.addAll(phase);
            // A worker that is often restarted would otherwise never reach the end.
            Collections.shuffle(parts.subList(parts.size() - phase.size(), parts.size()), environment.random());
        }
        AtomicInteger done = new AtomicInteger();
        Tally found = runner(new ScanOptions(), rate, indexesOf(checkers), "sweep")
                .onOneThread()
                .runUnrecorded(Lists.transform(
                        parts, part -> part.onlyIf(number -> ownsShare.test(number) && done.incrementAndGet() > 0)));
        return done.get() == 0
                ? Optional.empty()
                : Optional.of(new SweepResult(done.get(), parts.size(), found.report()));
    }

    private static boolean sweepLeavesOut(DocumentChecker checker, Optional<String> reason, ScanOptions options) {
        reason.ifPresent(why -> options.progress().accept("The sweep leaves out " + checker.index.name() + ": " + why));
        return reason.isPresent();
    }

    public Report backfill(ScanOptions options) {
        Preconditions.checkArgument(!options.sample(), "A sample cannot backfill");
        registration.await(selection.select(options), options);
        Tally tally = new Tally();
        List<ManagedIndex> selected = selection.select(options);
        // Some instance may still pass such an index by, so writing it now would be in vain.
        List<ManagedIndex> indexes = where(selected, index -> !index.statuses().contains(SchemaStatus.INSTALLED));
        List<DocumentChecker> checkers = selection.checkersOf(indexes);
        for (DocumentChecker checker : List.copyOf(checkers)) {
            if (leavesOut(checker, checker.obstacle(true), tally)) {
                checkers.remove(checker);
                indexes.remove(checker.index);
                selected.remove(checker.index);
            } else {
                recreate(checker.reader, false, options);
            }
        }
        Map<String, String> notices = noticesFor(checkers);
        if (!indexes.isEmpty()) {
            tally.addAll(fill(indexes, checkers, options));
        }
        conclude(selected, tally, options);
        if (indexes.size() == selected.size()) {
            clear(notices, tally, options);
        }
        return tally.report();
    }

    private Tally fill(List<ManagedIndex> indexes, List<DocumentChecker> checkers, ScanOptions options) {
        ScanRate rate = new ScanRate(environment, retrier, options.rate());
        ScanRunner runner =
                runner(options, rate, indexes, "backfill " + Lists.transform(indexes, ManagedIndex::statuses));
        boolean resumed = runner.isResumed();
        List<ManagedIndex> opaque = where(indexes, index -> !indexesOf(checkers).contains(index));
        if (!opaque.isEmpty() || checkers.stream().anyMatch(checker -> resumed && checker.isPartlyBlind())) {
            // No comparison could show that what an earlier run wrote is still there.
            runner.doubtingEarlierRun();
        }
        List<ManagedIndex> usedOpaque =
                where(opaque, index -> retrier.get(() -> writers.of(index).count(index)) > 0);
        Comparison all = comparing(options, checkers, rate);
        List<DocumentChecker> used = where(checkers, checker -> retrier.get(checker.reader::count) > 0);
        // There, each document is looked at before it is overwritten.
        List<DocumentChecker> shared = where(used, all::mayBeShared);
        List<ManagedIndex> own = where(indexes, index -> !indexesOf(shared).contains(index));
        runner.run(comparisons.backfill(options, own, rate, all));
        if (!shared.isEmpty()) {
            runner.run(
                    Lists.transform(comparing(options, shared, rate).graphParts(), part -> part.prefixed("shared ")));
        }
        // With CDC off, no worker follows up on a commit whose own write crossed ours, so we do.
        List<DocumentChecker> unsure = where(checkers, checker -> resumed || !checker.managed);
        if (!unsure.isEmpty()) {
            options.progress().accept("Checking for changes that crossed the backfill");
            // Such a write may still be on its way.
            retrier.sleep(options.settleTime());
            Comparison again = comparing(options, unsure, rate);
            runner.runUnrecorded(again.previewParts());
            runner.recheck(again.graphParts());
        }
        // Whatever the index held for other elements is still there.
        Tally tally = new Tally();
        List<DocumentChecker> littered = where(checkers, checker -> used.contains(checker) || unsure.contains(checker));
        littered.removeIf(checker -> leavesOut(checker, all.massDeleteWarning(checker), tally));
        runner.recheck(all.indexParts(littered));
        usedOpaque.forEach(index -> comparisons.removeOrphans(options, writers.of(index), index, all, tally));
        tally.addAll(runner.finish());
        return tally;
    }

    /** Leaves each index searchable and ENABLED, or counts it as failed. */
    private void conclude(List<ManagedIndex> indexes, Tally tally, ScanOptions options) {
        for (DocumentChecker checker : selection.checkersOf(indexes)) {
            retrier.run(() -> writers.of(checker.index).refresh(checker.index));
            if (!checker.managed) {
                retrier.run(checker.reader.admin()::release);
            }
        }
        indexes.forEach(index -> enabler.finish(index, tally, options));
    }

    private static boolean leavesOut(DocumentChecker checker, Optional<String> reason, Tally tally) {
        reason.ifPresent(why -> {
            tally.failIndex(checker.index.name(), why);
            tally.markIncomplete(checker.index.name());
        });
        return reason.isPresent();
    }

    private Comparison comparing(ScanOptions options, List<DocumentChecker> checkers, ScanRate rate) {
        // After a restore, any share of the documents may have no element, and ids that the graph no longer knows.
        boolean restored = retrier.get(stored::repairsNeeded).values().stream()
                .anyMatch(reason -> reason.contains(StoredSettings.RESTORED));
        return comparisons.toRepair(options, checkers, rate, options.allowMassDelete() || restored);
    }

    private static <T> List<T> where(List<T> all, Predicate<T> test) {
        return all.stream().filter(test).collect(Collectors.toCollection(ArrayList::new));
    }

    private void recreate(IndexReader reader, boolean mayDelete, ScanOptions options) {
        // What an earlier run wrote went with the index.
        retrier.run(() -> reader.admin().recreate(mayDelete, () -> ResumeFile.discard(options.resumeFile())));
    }

    private ScanRunner runner(ScanOptions options, ScanRate rate, List<ManagedIndex> indexes, String identity) {
        return new ScanRunner(environment, options, rate, retrier, indexes, identity + " " + graphName);
    }

    private static List<ManagedIndex> indexesOf(List<DocumentChecker> checkers) {
        return Lists.transform(checkers, checker -> checker.index);
    }
}
