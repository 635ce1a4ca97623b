package org.janusgraph.cdc.internal.index;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/**
 * The index port: one backing index, such as {@code index.search}, with the mixed indexes in it. Any method may throw
 * {@link OutageException} or {@link UnusableIndexException}.
 */
public interface IndexWriter extends AutoCloseable {
    /** No element has this id, so deleting it changes nothing. */
    String PROBE_ID = "0";

    /** For how long the index remembers the version of a deleted document. Zero if it has no versions. */
    Duration versionMemory(ManagedIndex index);

    /** Each document's version, or 0 if it is absent. */
    long[] versions(ManagedIndex index, List<String> documentIds);

    /** Tells each what came of it, if anything did. With versions, it first asks {@link DocumentWrite#beginSending}. */
    void write(ManagedIndex index, List<DocumentWrite> writes);

    /** Sends a write that changes nothing, and returns normally if the index takes it. */
    void probe(ManagedIndex index);

    /** Asks for a repair if the index was replaced or set back since any process last looked. */
    void checkHistory(ManagedIndex index);

    /** Makes all that was written so far visible to searches. */
    void refresh(ManagedIndex index);

    long count(ManagedIndex index);

    /** Every document that searches show. */
    void forEachId(ManagedIndex index, Consumer<String> sink);

    /** The ids of some documents that hold a cell which has expired by then. */
    List<String> expired(ManagedIndex index, Instant now, Set<String> except, int limit);

    /** Empty if documents cannot be read back, and so not compared with the graph. */
    default Optional<IndexReader> reader(ManagedIndex index) {
        return Optional.empty();
    }

    @Override
    default void close() {}
}
