package org.janusgraph.cdc.internal.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.internal.graph.SchemaEditor;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.janusgraph.core.schema.SchemaAction;
import org.janusgraph.core.schema.SchemaStatus;

/** Takes indexes that were made whole from REGISTERED to ENABLED. One that it cannot counts as a failure. */
public final class IndexEnabler {
    private static final Duration POLL = Duration.ofSeconds(1);

    private final Environment environment;
    private final Retrier retrier;
    private final StoredSettings stored;
    private final SchemaWatcher schema;
    private final SchemaEditor editor;
    private final IndexRegistration registration;

    public IndexEnabler(
            Environment environment,
            Retrier retrier,
            StoredSettings stored,
            SchemaWatcher schema,
            SchemaEditor editor,
            IndexRegistration registration) {
        this.environment = environment;
        this.retrier = retrier;
        this.stored = stored;
        this.schema = schema;
        this.editor = editor;
        this.registration = registration;
    }

    /** @param index as it was before the scan: a key that registered later may have missed some writes */
    void finish(ManagedIndex index, Tally tally, ScanOptions options) {
        Set<SchemaStatus> statuses = index.statuses();
        Optional<ManagedIndex> now = current(index);
        if (now.isEmpty()
                || !fieldsOf(now.get()).equals(fieldsOf(index))
                || (statuses.contains(SchemaStatus.INSTALLED)
                        && !now.get().statuses().contains(SchemaStatus.INSTALLED))) {
            tally.failIndex(index.name(), "it was changed meanwhile. Run this again");
        } else if (now.get().statuses().contains(SchemaStatus.INSTALLED)) {
            tally.failIndex(index.name(), "it is " + retrier.get(() -> registration.whyWaiting(index)));
        } else if (now.get().statuses().contains(SchemaStatus.REGISTERED)) {
            enableIfWhole(now.get(), tally, options);
        }
    }

    private void enableIfWhole(ManagedIndex index, Tally tally, ScanOptions options) {
        if (tally.count(index.name(), Report.Count.FAILED) > 0) {
            options.progress().accept(index.name() + " stays REGISTERED, because of its failures.");
        } else if (index.statuses().contains(SchemaStatus.DISABLED)) {
            tally.failIndex(
                    index.name(),
                    "it stays REGISTERED, since JanusGraph would enable its DISABLED keys too, which were not written."
                            + " Run ENABLE_INDEX, and then this again");
        } else if (!retrier.get(() -> stored.finishShard(
                index.backingIndex(), index.id(), fieldsOf(index), options.shard(), options.shards()))) {
            options.progress().accept(index.name() + " will be ENABLED by the last shard to finish.");
        } else if (enable(index)) {
            options.progress().accept(index.name() + " is ENABLED.");
        } else {
            tally.failIndex(index.name(), "it stays REGISTERED, since JanusGraph did not enable it. Run this again");
        }
    }

    /** An instance that has yet to hear that a key is REGISTERED passes it by, and says nothing. */
    private boolean enable(ManagedIndex index) {
        Stopwatch waited = environment.stopwatch();
        while (waited.elapsed().compareTo(registration.roundTrip()) < 0) {
            editor.manage(
                    mgmt -> requireNonNull(
                            mgmt.updateIndex(mgmt.getGraphIndex(index.name()), SchemaAction.ENABLE_INDEX)),
                    () -> {});
            if (current(index)
                    .filter(now -> !now.statuses().contains(SchemaStatus.REGISTERED))
                    .isPresent()) {
                return true;
            }
            retrier.sleep(POLL);
        }
        return false;
    }

    private Optional<ManagedIndex> current(ManagedIndex index) {
        return retrier.get(schema::read).indexes().stream()
                .filter(now -> now.id() == index.id())
                .findAny();
    }

    private static String fieldsOf(ManagedIndex index) {
        return new TreeSet<>(Lists.transform(index.fields(), ManagedIndex.Field::name)).toString();
    }
}
