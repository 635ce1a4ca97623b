package org.janusgraph.cdc.common;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A map of the most recent entries. It forgets a generation at a time, so a look-up costs no bookkeeping. */
public final class Generations<K, V> {
    private final int size;
    private volatile Map<K, V> young = new ConcurrentHashMap<>();
    private volatile Map<K, V> old = Map.of();

    public Generations(int size) {
        this.size = size;
    }

    public @Nullable V get(K key) {
        V value = young.get(key);
        return value != null ? value : old.get(key);
    }

    /** The generation that takes new entries. */
    public Map<K, V> young() {
        return young;
    }

    /** Nothing is forgotten but by this call. */
    public void ageIfFull() {
        if (young.size() >= size) {
            synchronized (this) {
                if (young.size() >= size) {
                    old = young;
                    young = new ConcurrentHashMap<>();
                }
            }
        }
    }
}
