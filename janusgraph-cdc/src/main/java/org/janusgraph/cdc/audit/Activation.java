package org.janusgraph.cdc.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.core.schema.SchemaAction;
import org.janusgraph.core.schema.SchemaStatus;

/** Takes indexes that were made whole from REGISTERED to ENABLED. One that it cannot counts as a failure. */
final class Activation {
    private static final Duration POLL = Duration.ofSeconds(1);

    private final Engine engine;
    private final Report report;
    private final ScanOptions options;

    Activation(Engine engine, Report report, ScanOptions options) {
        this.engine = engine;
        this.report = report;
        this.options = options;
    }

    /** @param index as it was before the scan: a key that registered later may have missed some writes */
    void finish(ManagedIndex index) {
        Set<SchemaStatus> statuses = index.statuses();
        Optional<ManagedIndex> now = current(index);
        if (now.isEmpty()
                || !fieldsOf(now.get()).equals(fieldsOf(index))
                || (statuses.contains(SchemaStatus.INSTALLED)
                        && !now.get().statuses().contains(SchemaStatus.INSTALLED))) {
            report.failIndex(index.name(), "it was changed meanwhile. Run this again");
        } else if (now.get().statuses().contains(SchemaStatus.INSTALLED)) {
            report.failIndex(
                    index.name(),
                    "it is " + engine.retrier().get(() -> Registration.whyWaiting(engine.graph(), index)));
        } else if (now.get().statuses().contains(SchemaStatus.REGISTERED)) {
            enableIfWhole(now.get());
        }
    }

    private void enableIfWhole(ManagedIndex index) {
        if (report.count(index.name(), Report.Count.FAILED) > 0) {
            options.progress.accept(index.name() + " stays REGISTERED, because of its failures.");
        } else if (index.statuses().contains(SchemaStatus.DISABLED)) {
            report.failIndex(
                    index.name(),
                    "it stays REGISTERED, since JanusGraph would enable its DISABLED keys too, which were not written."
                            + " Run ENABLE_INDEX, and then this again");
        } else if (!engine.retrier()
                .get(() -> engine.graph()
                        .storedSettings()
                        .finishShard(
                                index.backingIndex(), index.id(), fieldsOf(index), options.shard, options.shards))) {
            options.progress.accept(index.name() + " will be ENABLED by the last shard to finish.");
        } else if (enable(index)) {
            options.progress.accept(index.name() + " is ENABLED.");
        } else {
            report.failIndex(index.name(), "it stays REGISTERED, since JanusGraph did not enable it. Run this again");
        }
    }

    /** An instance that has yet to hear that a key is REGISTERED passes it by, and says nothing. */
    private boolean enable(ManagedIndex index) {
        Stopwatch waited = Stopwatch.createStarted();
        while (waited.elapsed().compareTo(Registration.roundTrip(engine.graph())) < 0) {
            engine.graph()
                    .manage(
                            mgmt -> requireNonNull(
                                    mgmt.updateIndex(mgmt.getGraphIndex(index.name()), SchemaAction.ENABLE_INDEX)),
                            () -> {});
            if (current(index)
                    .filter(now -> !now.statuses().contains(SchemaStatus.REGISTERED))
                    .isPresent()) {
                return true;
            }
            engine.retrier().sleep(POLL);
        }
        return false;
    }

    private Optional<ManagedIndex> current(ManagedIndex index) {
        return engine.retrier().get(engine.schema()::read).indexes().stream()
                .filter(now -> now.id() == index.id())
                .findAny();
    }

    private static String fieldsOf(ManagedIndex index) {
        return new TreeSet<>(Lists.transform(index.fields(), ManagedIndex.Field::name)).toString();
    }
}
