package org.janusgraph.cdc.internal.index;

/** Picks the adapter for each backing index. */
public interface IndexBackEnds {
    /** It connects on first use, so that a worker can start while its index is down. */
    IndexWriter open(String backingIndex, IndexHistory history);

    /** Equal for two mixed indexes if the documents of both go to one place. */
    Object placeOf(String backingIndex, String store);
}
