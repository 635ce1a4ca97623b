package org.janusgraph.cdc.consume;

import com.google.common.collect.Collections2;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.cdc.graph.ProgressNotes;
import org.janusgraph.cdc.schema.SchemaWatcher;

/**
 * Notices that the graph was restored or replaced. Before work on a partition is committed, a stamp is written to the
 * graph, and then committed with the offset. A graph with an older stamp than Kafka's has lost what was indexed.
 */
public final class RestoreGuard {
    private final ConsumeLoop source;
    private final String groupId;
    private final ProgressNotes notes;
    private final SchemaWatcher schema;
    private final Runnable onRestore;

    /** @param onRestore must store the need for a repair before it returns */
    public RestoreGuard(
            ConsumeLoop source, String groupId, ProgressNotes notes, SchemaWatcher schema, Runnable onRestore) {
        this.source = source;
        this.groupId = groupId;
        this.notes = notes;
        this.schema = schema;
        this.onRestore = onRestore;
    }

    /** Call before anything is read that depends on the schema. */
    public synchronized void check() {
        Map<TopicPartition, PartitionProgress> owned = source.progress();
        if (compare(owned)) {
            stamp(owned);
        } else if (owned.values().stream().anyMatch(progress -> progress.stamp() == 0)) {
            stamp(owned);
            // Nothing vouches for what was read before the first stamp.
            schema.forget();
        }
    }

    /** Call after documents were written, and before their offsets may be committed. */
    public synchronized void checkAndStamp() {
        Map<TopicPartition, PartitionProgress> owned = source.progress();
        compare(owned);
        stamp(owned);
    }

    /** Returns whether it found a restore. */
    private boolean compare(Map<TopicPartition, PartitionProgress> owned) {
        Map<String, String> stored = owned.isEmpty() ? Map.of() : notes.read();
        boolean restored = owned.entrySet().stream()
                .anyMatch(partition -> NumberUtils.toLong(stored.get(nameOf(partition.getKey())))
                        < partition.getValue().stamp());
        if (restored) {
            onRestore.run();
        }
        return restored;
    }

    private void stamp(Map<TopicPartition, PartitionProgress> owned) {
        if (!owned.isEmpty()) {
            long stamp = notes.stamp(Collections2.transform(owned.keySet(), this::nameOf));
            owned.values().forEach(progress -> progress.stamped(stamp));
        }
    }

    private String nameOf(TopicPartition partition) {
        return "stamp " + partition + " " + groupId;
    }
}
