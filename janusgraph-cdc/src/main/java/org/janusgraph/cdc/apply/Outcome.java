package org.janusgraph.cdc.apply;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.DocumentWrite;
import org.janusgraph.cdc.write.IndexMissingException;

/** What one call of the engine could not do. Everything else is done. */
public final class Outcome {
    private final Queue<Refusal> refusals = new ConcurrentLinkedQueue<>();
    private final Map<ManagedIndex, String> missingIndexes = new ConcurrentHashMap<>();
    private final Set<ManagedIndex> held = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> documents = new ConcurrentHashMap<>();

    public List<Refusal> refusals() {
        return List.copyOf(refusals);
    }

    /** The indexes whose share of the work was left undone, with the reason. */
    public Map<ManagedIndex, String> missingIndexes() {
        return Collections.unmodifiableMap(missingIndexes);
    }

    /** Whether it was passed by as one of the {@link HeldIndexes}, rather than found missing. */
    public boolean wasHeld(ManagedIndex index) {
        return held.contains(index);
    }

    /** @throws IndexMissingException if any index's share of the work was left undone */
    public void requireIndexes() {
        if (!missingIndexes.isEmpty()) {
            throw new IndexMissingException(String.join("; ", missingIndexes.values()));
        }
    }

    /** How many writes and deletes were sent. */
    public long documents() {
        return documents.values().stream().mapToLong(Long::longValue).sum();
    }

    public Map<String, Long> documentsByIndex() {
        return Collections.unmodifiableMap(documents);
    }

    void refused(DocumentWrite write, String reason) {
        refusals.add(new Refusal(write.change().element(), write.index().name(), reason));
    }

    void missing(ManagedIndex index, IndexMissingException cause) {
        missingIndexes.put(index, String.valueOf(cause.getMessage()));
    }

    void held(ManagedIndex index, String reason) {
        if (missingIndexes.putIfAbsent(index, reason) == null) {
            held.add(index);
        }
    }

    void sent(ManagedIndex index, int count) {
        documents.merge(index.name(), (long) count, Long::sum);
    }
}
