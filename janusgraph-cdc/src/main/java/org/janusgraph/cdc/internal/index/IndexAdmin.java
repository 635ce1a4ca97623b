package org.janusgraph.cdc.internal.index;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.jspecify.annotations.Nullable;

/** The state of one mixed index as a whole. It throws as {@link IndexWriter} does. */
public interface IndexAdmin {
    /** @throws UnusableIndexException unless it is there, this graph's, and has JanusGraph's mappings */
    void check();

    /** Why an index that exists cannot be searched or, if that is asked too, written to. */
    Optional<String> obstacle(boolean toWriting);

    /**
     * Makes a dropped index anew, or finishes one that is half made.
     *
     * @param mayDelete whether to replace an index that lacks JanusGraph's mappings
     * @param beforeRemaking runs if the index is to start empty
     */
    void recreate(boolean mayDelete, Runnable beforeRemaking);

    /** Only for ids that no element can ever have in this index, since it goes round the fence. */
    void deleteUnfenced(List<String> documentIds);

    /** The fields that JanusGraph has registered, and the index has no mapping for. */
    default Set<String> unmappedFields() {
        return Set.of();
    }

    /**
     * Whether a graph with that {@code index-name} could have an index in the same place as this one.
     *
     * @param indexName null if it has none, and so may go by its own name, which is not stored
     */
    default boolean mayBeUnder(@Nullable String indexName) {
        return false;
    }

    /** Whether that index of such a graph is in the same place as this one. */
    default boolean isAlsoOf(ManagedIndex other, @Nullable String indexName) {
        return false;
    }

    /** Takes away what the writer has added to the index apart from documents. One that is still at work adds it again. */
    default void release() {}

    /** @throws OutageException unless the server gives a sign of life in that time */
    default void requireAnswer(Duration patience) {}
}
