package org.janusgraph.cdc.audit;

import com.carrotsearch.hppc.LongHashSet;
import com.google.common.hash.Hashing;
import org.janusgraph.cdc.schema.ManagedIndex;

/** Documents whose elements the scan of the graph has met. Only a shortcut: one that is not here gets a read. */
final class SeenDocuments {
    /** About 64 MB. */
    private static final int MAX_SIZE = 6_000_000;

    private final LongHashSet hashes = new LongHashSet();

    synchronized void add(ManagedIndex index, String documentId) {
        if (hashes.size() < MAX_SIZE) {
            hashes.add(hash(index, documentId));
        }
    }

    synchronized boolean contains(ManagedIndex index, String documentId) {
        return hashes.contains(hash(index, documentId));
    }

    private static long hash(ManagedIndex index, String documentId) {
        return Hashing.murmur3_128(Long.hashCode(index.id()))
                .hashUnencodedChars(documentId)
                .asLong();
    }
}
