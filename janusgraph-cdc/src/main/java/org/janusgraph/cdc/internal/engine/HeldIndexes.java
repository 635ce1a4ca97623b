package org.janusgraph.cdc.internal.engine;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The indexes that the engine passes by, so that one which takes no writes does not stop the others. By index id. */
public final class HeldIndexes {
    private final Map<Long, String> reasons = new ConcurrentHashMap<>();
    private final Set<Long> failed = ConcurrentHashMap.newKeySet();

    public void hold(long indexId, String reason) {
        reasons.put(indexId, reason);
    }

    public void release(long indexId) {
        reasons.remove(indexId);
    }

    public void releaseAllBut(Set<Long> indexIds) {
        reasons.keySet().retainAll(indexIds);
    }

    public boolean contains(long indexId) {
        return reasons.containsKey(indexId);
    }

    /** Null if it is not held. */
    @Nullable
    String reason(long indexId) {
        return reasons.get(indexId);
    }

    void noteFailure(long indexId) {
        failed.add(indexId);
    }

    /** Whether a write to it has failed since the last call. */
    public boolean takeFailure(long indexId) {
        return failed.remove(indexId);
    }
}
