package org.janusgraph.cdc.audit;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.graph.StoredSettings;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.IndexMissingException;
import org.janusgraph.cdc.write.elasticsearch.SearchIndexView;
import org.janusgraph.core.schema.SchemaStatus;

/** Verify, repair and backfill, over the indexes of one engine. */
public final class Auditor implements AutoCloseable {
    private final Engine engine;
    private final Consumer<Outcome> repaired;
    private final ExecutorService secondLooks = Executors.newFixedThreadPool(
            2,
            new ThreadFactoryBuilder()
                    .setNameFormat("cdc-confirm-%d")
                    .setDaemon(true)
                    .build());

    /** @param repaired sees what the engine made of each batch of drifted documents */
    public Auditor(Engine engine, Consumer<Outcome> repaired) {
        this.engine = engine;
        this.repaired = repaired;
    }

    public Report verify(ScanOptions options) {
        Report report = new Report();
        List<Inspector> inspectors = inspectors(options);
        inspectors.removeIf(inspector -> leavesOut(inspector, obstacleTo(inspector, false), report));
        for (Inspector inspector : inspectors) {
            absenceOf(inspector).ifPresent(reason -> {
                options.progress.accept(
                        "Every document of " + inspector.index.name() + " counts as missing: " + reason);
                report.failIndex(inspector.index.name(), reason);
                inspector.assumeEmpty();
            });
        }
        Pace pace = new Pace(options.rate, engine.retrier());
        Comparison comparison = new Comparison(engine, options, inspectors, pace, secondLooks, null, false);
        report.addAll(job(options, pace, indexesOf(inspectors), "verify")
                .doubtingEarlierFindings()
                .finish(comparison));
        return report;
    }

    /**
     * A complete one also clears the {@code repair-needed} notices that were there when it began.
     *
     * @param byAPerson whether it may also make a dropped index anew, and enable a new one
     */
    public Report repair(ScanOptions options, boolean byAPerson) {
        Preconditions.checkArgument(!options.sample, "A sample cannot repair");

        if (byAPerson) {
            new Registration(engine, options).await(indexesOf(inspectorsOf(select(options))));
        }
        Report report = new Report();
        List<Inspector> inspectors = inspectors(options);
        inspectors.removeIf(inspector -> leavesOut(inspector, obstacleTo(inspector, true), report));
        if (byAPerson) {
            inspectors.forEach(inspector -> recreate(inspector.view, options.allowMassDelete, options));
        }
        inspectors.removeIf(inspector -> leavesOut(inspector, absenceOf(inspector), report));
        Map<String, String> notices = noticesFor(inspectors);
        Pace pace = new Pace(options.rate, engine.retrier());
        Comparison comparison = comparing(options, inspectors, pace);
        for (Inspector inspector : inspectors) {
            comparison.massDeleteWarning(inspector).ifPresent(warning -> {
                throw new CdcConfigurationException("Nothing was repaired: " + warning);
            });
        }
        Job job = job(options, pace, indexesOf(inspectors), "repair " + notices).doubtingEarlierRun();
        job.run(comparison::previewParts, comparison.graphParts()).run(comparison.indexParts());
        List<Inspector> blind =
                where(inspectors, inspector -> inspector.isPartlyBlind() && !comparison.mayBeShared(inspector));
        if (!blind.isEmpty()) {
            options.progress.accept(
                    "Writing every document of " + indexesOf(blind) + ", whose _source leaves out fields");
            job.recheck(Part.ofRanges(
                    options.range(), new Backfill(engine, indexesOf(blind), pace, comparison.seen)::write));
        }
        report.addAll(job.finish());
        if (byAPerson) {
            conclude(indexesOf(inspectors), report, options);
        }
        clear(Maps.filterKeys(notices, comparableBackingIndexes()::contains), report, options);
        return report;
    }

    private Map<String, String> noticesFor(List<Inspector> inspectors) {
        // An index that was just made anew gives cause for a notice, and this run answers that one too.
        where(inspectors, inspector -> inspector.managed)
                .forEach(inspector -> engine.retrier().run(() -> engine.checkHistory(inspector.index)));
        return engine.retrier().get(engine.graph().storedSettings()::repairsNeeded);
    }

    private void clear(Map<String, String> notices, Report report, ScanOptions options) {
        if (options.shards == 1 && options.indexes.isEmpty() && report.isComplete()) {
            notices.forEach((backingIndex, notice) ->
                    engine.retrier().run(() -> engine.graph().storedSettings().clearRepair(backingIndex, notice)));
        }
    }

    /** A repair in phases of parts, for a caller that spreads it over time and workers. */
    public List<List<Part>> repairPhases(ScanOptions options) {
        Pace pace = new Pace(options.rate, engine.retrier());
        List<Inspector> inspectors = inspectorsOf(select(options));
        inspectors.removeIf(inspector -> sweepLeavesOut(inspector, troubleWith(inspector), options));
        Comparison all = comparing(options, List.copyOf(inspectors), pace);
        boolean fewer =
                inspectors.removeIf(inspector -> sweepLeavesOut(inspector, all.massDeleteWarning(inspector), options));
        Comparison comparison = fewer ? comparing(options, inspectors, pace) : all;
        if (fewer) {
            inspectors.forEach(comparison::massDeleteWarning);
        }
        return List.of(comparison.graphParts(), comparison.indexParts());
    }

    private static boolean sweepLeavesOut(Inspector inspector, Optional<String> reason, ScanOptions options) {
        reason.ifPresent(why -> options.progress.accept("The sweep leaves out " + inspector.index.name() + ": " + why));
        return reason.isPresent();
    }

    public Report backfill(ScanOptions options) {
        Preconditions.checkArgument(!options.sample, "A sample cannot backfill");
        new Registration(engine, options).await(select(options));
        Report report = new Report();
        List<ManagedIndex> selected = select(options);
        // Some instance may still pass such an index by, so writing it now would be in vain.
        List<ManagedIndex> indexes = where(selected, index -> !index.statuses().contains(SchemaStatus.INSTALLED));
        List<Inspector> inspectors = inspectorsOf(indexes);
        for (Inspector inspector : List.copyOf(inspectors)) {
            if (leavesOut(inspector, obstacleTo(inspector, true), report)) {
                inspectors.remove(inspector);
                indexes.remove(inspector.index);
                selected.remove(inspector.index);
            } else {
                recreate(inspector.view, false, options);
            }
        }
        Map<String, String> notices = noticesFor(inspectors);
        if (!indexes.isEmpty()) {
            report.addAll(fill(indexes, inspectors, options));
        }
        conclude(selected, report, options);
        if (indexes.size() == selected.size()) {
            clear(notices, report, options);
        }
        return report;
    }

    private Report fill(List<ManagedIndex> indexes, List<Inspector> inspectors, ScanOptions options) {
        Pace pace = new Pace(options.rate, engine.retrier());
        Job job = job(options, pace, indexes, "backfill " + Lists.transform(indexes, ManagedIndex::statuses));
        boolean resumed = job.isResumed();
        List<ManagedIndex> opaque =
                where(indexes, index -> !indexesOf(inspectors).contains(index));
        if (!opaque.isEmpty() || inspectors.stream().anyMatch(inspector -> resumed && inspector.isPartlyBlind())) {
            // No comparison could show that what an earlier run wrote is still there.
            job.doubtingEarlierRun();
        }
        List<ManagedIndex> usedOpaque = where(opaque, index -> engine.count(index) > 0);
        Comparison all = comparing(options, inspectors, pace);
        List<Inspector> used = where(inspectors, inspector -> engine.retrier().get(inspector.view::count) > 0);
        // There, each document is looked at before it is overwritten.
        List<Inspector> shared = where(used, all::mayBeShared);
        List<ManagedIndex> own = where(indexes, index -> !indexesOf(shared).contains(index));
        job.run(Part.ofRanges(options.range(), new Backfill(engine, own, pace, all.seen)::write));
        if (!shared.isEmpty()) {
            job.run(Lists.transform(comparing(options, shared, pace).graphParts(), part -> part.prefixed("shared ")));
        }
        // With CDC off, no worker follows up on a commit whose own write crossed ours, so we do.
        List<Inspector> unsure = where(inspectors, inspector -> resumed || !inspector.managed);
        if (!unsure.isEmpty()) {
            options.progress.accept("Checking for changes that crossed the backfill");
            // Such a write may still be on its way.
            engine.retrier().sleep(options.settleTime);
            Comparison again = comparing(options, unsure, pace);
            job.runUnrecorded(again.previewParts());
            job.recheck(again.graphParts());
        }
        // Whatever the index held for other elements is still there.
        Report report = new Report();
        List<Inspector> littered =
                where(inspectors, inspector -> used.contains(inspector) || unsure.contains(inspector));
        littered.removeIf(inspector -> leavesOut(inspector, all.massDeleteWarning(inspector), report));
        job.recheck(all.indexParts(littered));
        usedOpaque.forEach(
                index -> new Leftovers(engine, index, mayDeleteAny(options)).remove(options.range(), all.seen, report));
        report.addAll(job.finish());
        return report;
    }

    /** Leaves each index searchable and ENABLED, or counts it as failed. */
    private void conclude(List<ManagedIndex> indexes, Report report, ScanOptions options) {
        for (Inspector inspector : inspectorsOf(indexes)) {
            engine.retrier().run(inspector.view::refresh);
            if (!inspector.managed) {
                engine.retrier().run(inspector.view::removeAlias);
            }
        }
        indexes.forEach(new Activation(engine, report, options)::finish);
    }

    /** The ids of those documents that are as the graph calls for. Empty if that cannot be told by reading them. */
    public static Optional<Set<String>> rightDocuments(Engine engine, String indexName, List<String> documentIds) {
        return engine.retrier().get(engine.schema()::read).indexes().stream()
                .filter(index -> index.name().equals(indexName))
                .findAny()
                .flatMap(index -> engine.view(index).map(view -> new Inspector(engine, index, view, true)))
                .filter(inspector -> !inspector.isPartlyBlind())
                .map(inspector -> inspector.rightAmong(documentIds));
    }

    /** The indexes that a repair would have to leave out as things are. */
    public Set<String> unusableIndexes() {
        return inspectorsOf(engine.retrier().get(engine.schema()::read).indexes()).stream()
                .filter(inspector -> troubleWith(inspector).isPresent())
                .map(inspector -> inspector.index.name())
                .collect(Collectors.toSet());
    }

    private Optional<String> troubleWith(Inspector inspector) {
        try {
            return obstacleTo(inspector, true).or(() -> absenceOf(inspector));
        } catch (IndexMissingException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private Optional<String> obstacleTo(Inspector inspector, boolean writing) {
        return engine.retrier().get(() -> inspector.view.obstacle(writing));
    }

    /** @throws IndexMissingException if it is another graph's */
    private Optional<String> absenceOf(Inspector inspector) {
        try {
            engine.retrier().run(inspector.view::check);
            return Optional.empty();
        } catch (IndexMissingException e) {
            if (e.isForeign()) {
                throw e;
            }
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private static boolean leavesOut(Inspector inspector, Optional<String> reason, Report report) {
        reason.ifPresent(why -> {
            report.failIndex(inspector.index.name(), why);
            report.markIncomplete(inspector.index.name());
        });
        return reason.isPresent();
    }

    private Comparison comparing(ScanOptions options, List<Inspector> inspectors, Pace pace) {
        return new Comparison(engine, options, inspectors, pace, secondLooks, repaired, mayDeleteAny(options));
    }

    /** After a restore, any share of the documents may have no element, and ids that the graph no longer knows. */
    private boolean mayDeleteAny(ScanOptions options) {
        return options.allowMassDelete
                || engine.retrier().get(engine.graph().storedSettings()::repairsNeeded).values().stream()
                        .anyMatch(reason -> reason.contains(StoredSettings.RESTORED));
    }

    private static <T> List<T> where(List<T> all, Predicate<T> test) {
        return all.stream().filter(test).collect(Collectors.toCollection(ArrayList::new));
    }

    /** The backing indexes that have an index which can be compared with the graph. */
    public Set<String> comparableBackingIndexes() {
        return inspectorsOf(engine.retrier().get(engine.schema()::read).indexes()).stream()
                .map(inspector -> inspector.index.backingIndex())
                .collect(Collectors.toSet());
    }

    private void recreate(SearchIndexView view, boolean mayDelete, ScanOptions options) {
        // What an earlier run wrote went with the index.
        engine.retrier().run(() -> view.recreate(mayDelete, () -> ResumeFile.discard(options.resumeFile)));
    }

    private Job job(ScanOptions options, Pace pace, List<ManagedIndex> indexes, String identity) {
        return new Job(
                options,
                pace,
                engine.retrier(),
                indexes,
                identity + " " + engine.graph().keyspace());
    }

    private List<ManagedIndex> select(ScanOptions options) {
        List<ManagedIndex> all = engine.retrier().get(engine.schema()::read).indexes();
        Set<String> names = all.stream().map(ManagedIndex::name).collect(Collectors.toCollection(TreeSet::new));
        if (all.isEmpty() || !names.containsAll(options.indexes)) {
            String unknown =
                    all.isEmpty() ? "" : " named " + Sets.difference(options.indexes, names) + ". It has " + names;
            throw new CdcConfigurationException(
                    "The graph in keyspace " + engine.graph().keyspace() + " has no mixed index" + unknown + ".");
        }
        return where(all, index -> options.indexes.isEmpty() || options.indexes.contains(index.name()));
    }

    private List<Inspector> inspectors(ScanOptions options) {
        List<ManagedIndex> selected = select(options);
        List<Inspector> inspectors = inspectorsOf(selected);
        Set<ManagedIndex> others = Sets.difference(Set.copyOf(selected), Set.copyOf(indexesOf(inspectors)));
        if (!others.isEmpty()) {
            String problem =
                    "Only Elasticsearch and OpenSearch indexes can be compared with the graph, unlike " + others + ".";
            if (inspectors.isEmpty() || !options.indexes.isEmpty()) {
                throw new CdcConfigurationException(problem);
            }
            options.progress.accept(problem);
        }
        return inspectors;
    }

    private List<Inspector> inspectorsOf(List<ManagedIndex> indexes) {
        Set<String> managed = engine.retrier().get(engine.graph().storedSettings()::managedBackingIndexes);
        return indexes.stream()
                .flatMap(index -> engine
                        .view(index)
                        .map(view -> new Inspector(engine, index, view, managed.contains(index.backingIndex())))
                        .stream())
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static List<ManagedIndex> indexesOf(List<Inspector> inspectors) {
        return Lists.transform(inspectors, inspector -> inspector.index);
    }

    @Override
    public void close() {
        secondLooks.shutdown();
    }
}
