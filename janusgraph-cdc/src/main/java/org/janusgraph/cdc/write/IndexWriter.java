package org.janusgraph.cdc.write;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.schema.ManagedIndex;

/** Writes to one mixed index. Any method may throw {@link OutageException} or {@link IndexMissingException}. */
public interface IndexWriter {
    /** No element has this id, so deleting it changes nothing. */
    String PROBE_ID = "0";

    /** Sends a write that changes nothing, and returns normally if the index takes it. */
    void probe(ManagedIndex index);

    /** Asks for a repair if the index was replaced or set back since any process last looked. */
    void checkHistory(ManagedIndex index);

    /** Whether a read with no fence before it is worth a write: version 0 is always safe, but may only conflict. */
    boolean expectsNew(ManagedIndex index);

    /** Runs before the elements are read. */
    void fence(ManagedIndex index, List<DocumentWrite> writes);

    /** Sends the documents and records the verdict on each. One that gets none is tried again from the fence on. */
    void write(ManagedIndex index, List<DocumentWrite> writes);

    /** Makes all that was written so far visible to searches. */
    void refresh(ManagedIndex index);

    long count(ManagedIndex index);

    /** Every document that searches show. */
    void forEachId(ManagedIndex index, Consumer<String> sink);

    /** The ids of some documents that hold an expired cell. */
    List<String> expired(ManagedIndex index, Set<String> except, int limit);
}
