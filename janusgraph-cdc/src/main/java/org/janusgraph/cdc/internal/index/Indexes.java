package org.janusgraph.cdc.internal.index;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/** The writer of each backing index, opened on first use. */
public final class Indexes implements AutoCloseable {
    private final Map<String, IndexWriter> writers = new ConcurrentHashMap<>();
    private final IndexBackEnds backEnds;
    private final IndexHistory history;

    public Indexes(IndexBackEnds backEnds, IndexHistory history) {
        this.backEnds = backEnds;
        this.history = history;
    }

    public IndexWriter of(ManagedIndex index) {
        return writers.computeIfAbsent(index.backingIndex(), backing -> backEnds.open(backing, history));
    }

    public Optional<IndexReader> reader(ManagedIndex index) {
        return of(index).reader(index);
    }

    @Override
    public void close() {
        writers.values().forEach(IndexWriter::close);
    }
}
