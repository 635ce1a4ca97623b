package org.janusgraph.cdc.internal.scan;

import com.carrotsearch.hppc.LongHashSet;
import com.google.common.hash.Hashing;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/** Texts about documents, at 8 bytes each. It takes no more once it is full, so it can serve only as a shortcut. */
final class HashedTexts {
    /** About 64 MB. */
    private static final int MAX_SIZE = 6_000_000;

    private final LongHashSet hashes = new LongHashSet();

    /** Returns false if it is full. */
    boolean add(ManagedIndex index, String text) {
        long hash = hash(index, text);
        synchronized (hashes) {
            if (hashes.size() >= MAX_SIZE) {
                return false;
            }
            hashes.add(hash);
            return true;
        }
    }

    boolean contains(ManagedIndex index, String text) {
        long hash = hash(index, text);
        synchronized (hashes) {
            return hashes.contains(hash);
        }
    }

    private static long hash(ManagedIndex index, String text) {
        return Hashing.murmur3_128(Long.hashCode(index.id()))
                .hashUnencodedChars(text)
                .asLong();
    }
}
