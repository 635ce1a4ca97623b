package org.janusgraph.cdc.internal.engine;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.janusgraph.cdc.internal.index.DocumentWrite;
import org.janusgraph.cdc.internal.index.Indexes;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/**
 * Fetches each document's version before its element is read, so that the write can be made conditional on it. Of two
 * writers, the one that read first fetched its version first, so it cannot win last.
 */
final class Fence {
    /** Fetching versions pays unless at most one document in this many exists already. */
    private static final int SAMPLE = 20;

    /** The indexes in which nearly all recent documents were new ones. */
    private final Set<Long> expectingNew = ConcurrentHashMap.newKeySet();

    private final Environment environment;
    private final Indexes indexes;

    Fence(Environment environment, Indexes indexes) {
        this.environment = environment;
        this.indexes = indexes;
    }

    void set(ManagedIndex index, List<DocumentWrite> writes) {
        if (expectsNew(index) && writes.stream().noneMatch(DocumentWrite::hasConflicted)) {
            assumeNew(index, writes, environment.nanoTime());
            return;
        }
        Duration memory = indexes.of(index).versionMemory(index);
        long now = environment.nanoTime();
        long[] versions = indexes.of(index).versions(index, Lists.transform(writes, DocumentWrite::id));
        for (int i = 0; i < versions.length; i++) {
            writes.get(i).fence(versions[i], now, memory);
        }
        if (writes.size() >= SAMPLE && isRare(writes, write -> write.version() > 0)) {
            expectingNew.add(index.id());
        } else if (writes.size() >= SAMPLE) {
            expectingNew.remove(index.id());
        }
    }

    boolean expectsNew(ManagedIndex index) {
        return expectingNew.contains(index.id());
    }

    /** Too low a version is always safe. A wrong guess costs a conflict and one more round. */
    void assumeNew(ManagedIndex index, List<DocumentWrite> writes, long readStartNanos) {
        Duration memory = indexes.of(index).versionMemory(index);
        writes.forEach(write -> write.fence(0, readStartNanos, memory));
    }

    void learnFrom(ManagedIndex index, List<DocumentWrite> sent) {
        if (!isRare(sent, DocumentWrite::hasConflicted)) {
            expectingNew.remove(index.id());
        }
    }

    private static boolean isRare(List<DocumentWrite> writes, Predicate<DocumentWrite> kind) {
        return writes.stream().filter(kind).count() * SAMPLE <= writes.size();
    }
}
