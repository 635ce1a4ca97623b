package org.janusgraph.cdc.internal.worker;

import com.google.common.collect.Collections2;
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
        if (compare(owned)) {
            stamp(owned);
        }
    }

    /** Call every few seconds, and after documents were written but before their offsets may be committed. */
    synchronized void checkAndStamp() {
        Map<Partition, PartitionProgress> owned = source.partitions();
        compare(owned);
        stamp(owned);
    }

    /** Returns whether it found a restore. */
    private boolean compare(Map<Partition, PartitionProgress> owned) {
        Map<String, String> stored = owned.isEmpty() ? Map.of() : notes.read();
        boolean restored = owned.entrySet().stream()
                .anyMatch(partition -> NumberUtils.toLong(stored.get(nameOf(partition.getKey())))
                        < partition.getValue().stamp());
        if (restored) {
            onRestore.run();
        }
        return restored;
    }

    private void stamp(Map<Partition, PartitionProgress> owned) {
        if (!owned.isEmpty()) {
            long stamp = notes.stamp(Collections2.transform(owned.keySet(), this::nameOf));
            if (owned.values().stream().anyMatch(progress -> progress.stamp() == 0)) {
                // Nothing vouches for what was read before the first stamp.
                schema.forget();
            }
            owned.values().forEach(progress -> progress.stamped(stamp));
        }
    }

    private String nameOf(Partition partition) {
        return "stamp " + partition + " " + groupId;
    }
}
