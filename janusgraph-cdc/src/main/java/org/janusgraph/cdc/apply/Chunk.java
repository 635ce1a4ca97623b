package org.janusgraph.cdc.apply;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.read.ElementRead;
import org.janusgraph.cdc.read.ElementReader;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.DocumentWrite;
import org.janusgraph.cdc.write.IndexMissingException;

/** Some changes, taken by one thread through rounds of fence, read and write until every document is settled. */
final class Chunk {
    /** Documents are sent once they add up to this, which bounds both the request and the heap. */
    static final int FLUSH_BYTES = 4 << 20;

    private final ElementReader reader;
    private final IndexWriters writers;
    private final HeldIndexes held;
    private final IndexCatalog catalog;
    private final RecentVisits visits;
    private final Outcome outcome;
    private long startNanos = System.nanoTime();
    private final Map<Change, List<DocumentWrite>> open = new LinkedHashMap<>();
    private final List<DocumentWrite> ready = new ArrayList<>();
    private long readyBytes;
    private long sentBytes;

    Chunk(
            List<Change> changes,
            IndexCatalog catalog,
            ElementReader reader,
            IndexWriters writers,
            HeldIndexes held,
            RecentVisits visits,
            Outcome outcome) {
        this.visits = visits;
        this.reader = reader;
        this.writers = writers;
        this.held = held;
        this.catalog = catalog;
        this.outcome = outcome;
        for (Change change : changes) {
            List<DocumentWrite> writes = new ArrayList<>(1);
            for (ManagedIndex index : change.indexes(catalog)) {
                if (!visits.cover(change, index)) {
                    writes.add(new DocumentWrite(change, index));
                }
            }
            open.put(change, writes);
        }
    }

    /** Returns whether all is settled. After an outage, call it again: what was done stays done. */
    boolean round() {
        ready.clear();
        readyBytes = 0;
        if (!dropSettled()) {
            perIndex(
                    Iterables.concat(open.values()),
                    (index, writes) -> writers.of(index).fence(index, writes));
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
        Set<ManagedIndex> expectingNew = new HashSet<>();
        perIndex(all, (index, writes) -> {
            if (writers.of(index).expectsNew(index)) {
                expectingNew.add(index);
            }
        });
        if (all.stream().allMatch(write -> expectingNew.contains(write.index()))) {
            startNanos = readStartNanos;
            all.forEach(write -> write.fence(0, readStartNanos));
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
                Document document = read.documentFor(write.index());
                if (document == null) {
                    write.skip();
                } else if (write.offer(document)) {
                    ready.add(write);
                    readyBytes += document.bytes();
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
            writers.of(index).write(index, writes);
            outcome.sent(index, writes.size());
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
                    outcome.held(index, reason);
                } else if (!outcome.missingIndexes().containsKey(index)) {
                    step.accept(index, ofIndex);
                }
            } catch (IndexMissingException e) {
                outcome.missing(index, e);
            } catch (OutageException e) {
                held.noteFailure(index.id());
                throw e;
            }
        });
    }

    private boolean dropSettled() {
        Set<ManagedIndex> missing = outcome.missingIndexes().keySet();
        for (List<DocumentWrite> writes : open.values()) {
            for (DocumentWrite write : writes) {
                String refusal = write.refusal();
                if (refusal != null) {
                    outcome.refused(write, refusal);
                } else if (write.isCurrent()) {
                    visits.add(write.change().element(), write.index(), startNanos);
                }
            }
            writes.removeIf(write -> write.isSettled() || missing.contains(write.index()));
        }
        open.values().removeIf(List::isEmpty);
        return open.isEmpty();
    }
}
