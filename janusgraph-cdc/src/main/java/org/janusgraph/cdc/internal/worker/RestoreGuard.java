package org.janusgraph.cdc.internal.worker;

import com.google.common.collect.Collections2;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.janusgraph.cdc.internal.graph.ProgressNotes;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.janusgraph.cdc.internal.source.Partition;
import org.janusgraph.cdc.internal.source.PartitionProgress;
import org.janusgraph.cdc.internal.source.Source;

/**
 * Notices that the graph was restored or replaced. Before work on a partition is committed, a stamp is written to the
 * graph, and then committed with the offset. A graph with an older stamp than Kafka's has lost what was indexed.
 */
public final class RestoreGuard {
    /** Written one after the other. A restore just before one of the writes leaves the other copy old. */
    private static final List<String> COPIES = List.of("stamp", "stamp2");

    private final Source source;
    private final String groupId;
    private final ProgressNotes notes;
    private final SchemaWatcher schema;
    private final Runnable onRestore;

    /** @param onRestore must store the need for a repair before it returns */
    public RestoreGuard(Source source, String groupId, ProgressNotes notes, SchemaWatcher schema, Runnable onRestore) {
        this.source = source;
        this.groupId = groupId;
        this.notes = notes;
        this.schema = schema;
        this.onRestore = onRestore;
    }

    /** Call before anything is read that depends on the schema. */
    synchronized void check() {
        Map<Partition, PartitionProgress> owned = source.partitions();
        if (isOlder(owned)) {
            checkAndStamp();
        }
    }

    /** Call every few seconds, and after documents were written but before their offsets may be committed. */
    synchronized void checkAndStamp() {
        Map<Partition, PartitionProgress> owned = source.partitions();
        if (owned.isEmpty()) {
            return;
        }
        long stamp = Long.MAX_VALUE;
        boolean restored = false;
        for (String copy : COPIES) {
            if (!restored && isOlder(owned)) {
                restored = true;
                onRestore.run();
            }
            stamp = Math.min(
                    stamp, notes.stamp(Collections2.transform(owned.keySet(), partition -> nameOf(copy, partition))));
        }
        if (owned.values().stream().anyMatch(progress -> progress.stamp() == 0)) {
            // Nothing vouches for what was read before the first stamp.
            schema.forget();
        }
        for (PartitionProgress progress : owned.values()) {
            progress.stamped(stamp);
        }
    }

    private boolean isOlder(Map<Partition, PartitionProgress> owned) {
        Map<String, String> stored = owned.isEmpty() ? Map.of() : notes.read();
        return owned.values().stream()
                .anyMatch(progress -> COPIES.stream()
                        .anyMatch(copy ->
                                NumberUtils.toLong(stored.get(nameOf(copy, progress.partition()))) < progress.stamp()));
    }

    private String nameOf(String copy, Partition partition) {
        return copy + " " + partition + " " + groupId;
    }
}
