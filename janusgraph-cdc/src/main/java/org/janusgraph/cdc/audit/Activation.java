package org.janusgraph.cdc.audit;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.core.schema.SchemaAction;
import org.janusgraph.core.schema.SchemaStatus;

/** Takes backfilled indexes from REGISTERED to ENABLED. */
final class Activation {
    private Activation() {}

    /** @param indexes as they were before the backfill: a key that registered later may have missed some writes */
    static void finish(Engine engine, List<ManagedIndex> indexes, Report report, ScanOptions options) {
        for (ManagedIndex index : indexes) {
            Set<SchemaStatus> statuses = index.statuses();
            if (Collections.disjoint(statuses, Set.of(SchemaStatus.INSTALLED, SchemaStatus.REGISTERED))) {
                continue;
            }
            if (hasChanged(engine, index)) {
                options.progress.accept(index.name() + " was changed meanwhile. Run backfill again.");
            } else if (statuses.contains(SchemaStatus.INSTALLED)) {
                options.progress.accept(index.name()
                        + " is not REGISTERED yet, so writers may have passed it by. Run backfill again once it is.");
            } else if (report.count(index.name(), Report.Count.FAILED) > 0) {
                options.progress.accept(index.name() + " stays REGISTERED, because some of its documents failed.");
            } else if (statuses.contains(SchemaStatus.DISABLED)) {
                options.progress.accept(index.name()
                        + " stays REGISTERED: JanusGraph would enable its DISABLED keys too, which were not written.");
            } else if (!engine.retrier()
                    .get(() -> engine.graph()
                            .storedSettings()
                            .finishShard(
                                    index.backingIndex(),
                                    index.id(),
                                    fieldsOf(index),
                                    options.shard,
                                    options.shards))) {
                options.progress.accept(index.name() + " will be ENABLED by the last shard to finish.");
            } else {
                engine.graph()
                        .manage(mgmt -> Preconditions.checkNotNull(
                                mgmt.updateIndex(mgmt.getGraphIndex(index.name()), SchemaAction.ENABLE_INDEX)));
                options.progress.accept(index.name() + " is ENABLED.");
            }
        }
    }

    private static boolean hasChanged(Engine engine, ManagedIndex before) {
        return engine.retrier().get(engine.schema()::read).indexes().stream()
                .noneMatch(now -> now.id() == before.id()
                        && now.statuses().equals(before.statuses())
                        && fieldsOf(now).equals(fieldsOf(before)));
    }

    private static String fieldsOf(ManagedIndex index) {
        return new TreeSet<>(Lists.transform(index.fields(), ManagedIndex.Field::name)).toString();
    }
}
