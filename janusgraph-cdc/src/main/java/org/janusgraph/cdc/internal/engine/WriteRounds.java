package org.janusgraph.cdc.internal.engine;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.index.DocumentWrite;
import org.janusgraph.cdc.internal.index.Indexes;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.read.ElementRead;
import org.janusgraph.cdc.internal.read.ElementReader;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.schema.IndexCatalog;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;

/** Some changes, taken by one thread through rounds of fence, read and write until every document is settled. */
final class WriteRounds {
    /** Documents are sent once they add up to this, which bounds both the request and the heap. */
    static final int FLUSH_BYTES = 4 << 20;

    private final SchemaWatcher schema;
    private final ElementReader reader;
    private final Indexes indexes;
    private final Fence fence;
    private final HeldIndexes held;
    private final IndexCatalog catalog;
    private final RecentReads recentReads;
    private final ApplyResult result;
    private long startNanos;
    private final Map<Change, List<DocumentWrite>> open = new LinkedHashMap<>();
    private final List<DocumentWrite> ready = new ArrayList<>();
    private long readyBytes;
    private long sentBytes;

    WriteRounds(
            SchemaWatcher schema,
            ElementReader reader,
            Indexes indexes,
            Fence fence,
            HeldIndexes held,
            RecentReads recentReads,
            IndexCatalog catalog,
            ApplyResult result) {
        this.schema = schema;
        this.reader = reader;
        this.indexes = indexes;
        this.fence = fence;
        this.held = held;
        this.recentReads = recentReads;
        this.catalog = catalog;
        this.result = result;
    }

    void add(List<Change> changes, Environment environment) {
        startNanos = environment.nanoTime();
        for (Change change : changes) {
            change.distrustIfBefore(schema.restoredAt());
            List<DocumentWrite> writes = new ArrayList<>(1);
            for (ManagedIndex index : change.indexes(catalog)) {
                if (!recentReads.cover(change, index)) {
                    writes.add(new DocumentWrite(environment, change, index));
                }
            }
            open.put(change, writes);
        }
    }

    /** Returns whether no more rounds are needed. After an outage, call it again: what was done stays done. */
    boolean round() {
        ready.clear();
        readyBytes = 0;
        if (!dropSettled()) {
            perIndex(Iterables.concat(open.values()), fence::set);
        }
        // After the fence, so that a document built for an old schema cannot replace one that has a new field.
        if (schema.read() != catalog) {
            // A write of ours may be unconfirmed, so no earlier read can stand in for the next one.
            open.keySet().forEach(change -> change.visibleFrom(Long.MAX_VALUE));
            result.markOutdated();
            return true;
        }
        if (!dropSettled()) {
            reader.read(open.keySet(), catalog, this::queue);
            flush();
        }
        return dropSettled();
    }

    /** A first round on cells that a scan has read already, if its writes are likely to land with no fence. */
    void tryWith(List<ElementRead> reads, long readStartNanos) {
        List<DocumentWrite> all = Lists.newArrayList(Iterables.concat(open.values()));
        if (all.stream().allMatch(write -> fence.expectsNew(write.index()))) {
            startNanos = readStartNanos;
            perIndex(all, (index, writes) -> fence.assumeNew(index, writes, readStartNanos));
            reads.forEach(this::queue);
            flush();
        }
    }

    long sentBytes() {
        return sentBytes;
    }

    private void queue(ElementRead read) {
        for (DocumentWrite write : open.getOrDefault(read.change(), List.of())) {
            try {
                write.read(read.documentFor(write.index()));
                if (write.state() == DocumentWrite.State.NEEDS_WRITE) {
                    ready.add(write);
                    readyBytes += write.document().bytes();
                }
            } catch (UnreadableException e) {
                write.refuse(String.valueOf(e.getMessage()));
            }
        }
        if (readyBytes >= FLUSH_BYTES) {
            flush();
        }
    }

    private void flush() {
        perIndex(ready, (index, writes) -> {
            indexes.of(index).write(index, writes);
            fence.learnFrom(index, writes);
            result.sent(index, writes.size());
        });
        sentBytes += readyBytes;
        ready.clear();
        readyBytes = 0;
    }

    private void perIndex(Iterable<DocumentWrite> writes, BiConsumer<ManagedIndex, List<DocumentWrite>> step) {
        Multimaps.asMap(Multimaps.index(writes, DocumentWrite::index)).forEach((index, ofIndex) -> {
            String reason = held.reason(index.id());
            try {
                if (reason != null) {
                    result.held(index, reason);
                } else if (!result.unusableIndexes().containsKey(index)) {
                    step.accept(index, ofIndex);
                }
            } catch (UnusableIndexException e) {
                result.missing(index, e);
            } catch (OutageException e) {
                held.noteFailure(index.id());
                throw e;
            }
        });
    }

    private boolean dropSettled() {
        Set<ManagedIndex> missing = result.unusableIndexes().keySet();
        for (List<DocumentWrite> writes : open.values()) {
            for (DocumentWrite write : writes) {
                if (write.state() == DocumentWrite.State.REFUSED) {
                    result.refused(write, write.refusal());
                } else if (write.state() == DocumentWrite.State.CURRENT) {
                    recentReads.add(write.change().element(), write.index(), startNanos);
                }
            }
            writes.removeIf(write -> write.isSettled() || missing.contains(write.index()));
        }
        open.values().removeIf(List::isEmpty);
        return open.isEmpty();
    }
}
