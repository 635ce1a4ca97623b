package org.janusgraph.cdc.audit;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.graph.StoredSettings;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.IndexMissingException;
import org.janusgraph.cdc.write.elasticsearch.SearchIndexView;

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
        List<Inspector> inspectors = inspectors(options);
        for (Inspector inspector : inspectors) {
            if (isMissing(inspector, options, "Every document of " + inspector.index.name() + " counts as missing")) {
                inspector.assumeEmpty();
            }
        }
        Pace pace = new Pace(options.rate, engine.retrier());
        Comparison comparison = new Comparison(engine, options, inspectors, pace, secondLooks, null);
        return job(options, pace, indexesOf(inspectors), "verify").finish(comparison);
    }

    /** A complete one also clears the {@code repair-needed} notices that were there when it began. */
    public Report repair(ScanOptions options, boolean recreateIndexes) {
        Preconditions.checkArgument(!options.sample, "A sample cannot repair");
        StoredSettings stored = engine.graph().storedSettings();

        List<Inspector> inspectors = inspectors(options);
        if (recreateIndexes) {
            inspectors.forEach(inspector -> recreate(inspector.view, options.allowMassDelete, options));
        }
        inspectors.forEach(inspector -> engine.retrier().run(inspector.view::check));
        // An index that was just made anew gives cause for a notice, and this repair answers that one too.
        inspectors.stream()
                .filter(inspector -> inspector.managed)
                .forEach(inspector -> engine.retrier().run(() -> engine.checkHistory(inspector.index)));
        Map<String, String> notices = engine.retrier().get(stored::repairsNeeded);
        Pace pace = new Pace(options.rate, engine.retrier());
        Report report = job(options, pace, indexesOf(inspectors), "repair " + notices)
                .finish(repairing(options, inspectors, pace));
        if (options.shards == 1 && options.indexes.isEmpty() && report.isComplete()) {
            Maps.filterKeys(notices, comparableBackingIndexes()::contains)
                    .forEach((backingIndex, notice) ->
                            engine.retrier().run(() -> stored.clearRepair(backingIndex, notice)));
        }
        return report;
    }

    /** A repair in phases of parts, for a caller that spreads it over time and workers. */
    public List<List<Part>> repairPhases(ScanOptions options) {
        List<Inspector> inspectors = inspectorsOf(select(options));
        inspectors.removeIf(
                inspector -> isMissing(inspector, options, "The sweep leaves out " + inspector.index.name()));
        Comparison comparison = repairing(options, inspectors, new Pace(options.rate, engine.retrier()));
        return List.of(comparison.graphParts(), comparison.indexParts());
    }

    private boolean isMissing(Inspector inspector, ScanOptions options, String consequence) {
        try {
            engine.retrier().run(inspector.view::check);
            return false;
        } catch (IndexMissingException e) {
            if (e.isForeign()) {
                throw e;
            }
            options.progress.accept(consequence + ": " + e.getMessage());
            return true;
        }
    }

    private Comparison repairing(ScanOptions options, List<Inspector> inspectors, Pace pace) {
        Comparison comparison = new Comparison(engine, options, inspectors, pace, secondLooks, repaired);
        // After a restore, it is no sign of a wrong keyspace if most documents have no element.
        boolean restored = engine.retrier().get(engine.graph().storedSettings()::repairsNeeded).values().stream()
                .anyMatch(reason -> reason.contains(StoredSettings.RESTORED));
        if (!options.allowMassDelete && !restored) {
            comparison.massDeleteWarning().ifPresent(warning -> {
                throw new CdcConfigurationException("Nothing was repaired: " + warning);
            });
        }
        return comparison;
    }

    public Report backfill(ScanOptions options) {
        Preconditions.checkArgument(!options.sample, "A sample cannot backfill");
        List<ManagedIndex> indexes = select(options);
        indexes.forEach(index -> engine.view(index).ifPresent(view -> recreate(view, false, options)));
        Pace pace = new Pace(options.rate, engine.retrier());
        String identity = "backfill " + Lists.transform(indexes, ManagedIndex::statuses);
        Job job = job(options, pace, indexes, identity)
                .run(Part.ofRanges(options.range(), new Backfill(engine, indexes, pace)::write));
        // With CDC off, no worker follows up on a commit whose own write crossed ours, so we do.
        List<Inspector> unmanaged = inspectorsOf(indexes).stream()
                .filter(inspector -> !inspector.managed)
                .collect(Collectors.toList());
        if (!unmanaged.isEmpty()) {
            options.progress.accept("Checking for commits that crossed the backfill");
            Comparison comparison = new Comparison(engine, options, unmanaged, pace, secondLooks, repaired);
            // Such a write may still be on its way.
            engine.retrier().sleep(options.settleTime);
            job.run(comparison::previewParts, Lists.transform(comparison.graphParts(), Part::asRecheck));
            comparison
                    .massDeleteWarning()
                    .ifPresentOrElse(
                            options.progress, () -> job.run(Lists.transform(comparison.indexParts(), Part::asRecheck)));
        }
        Report report = job.finish();
        Activation.finish(engine, indexes, report, options);
        return report;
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
        return new Job(options, pace, indexes, identity + " " + engine.graph().keyspace());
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
        return all.stream()
                .filter(index -> options.indexes.isEmpty() || options.indexes.contains(index.name()))
                .collect(Collectors.toList());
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
