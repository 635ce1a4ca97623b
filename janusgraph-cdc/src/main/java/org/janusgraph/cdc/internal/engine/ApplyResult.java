package org.janusgraph.cdc.internal.engine;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import org.janusgraph.cdc.internal.index.DocumentWrite;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/** What one call of the engine could not do. Everything else is done. */
public final class ApplyResult {
    private final Queue<RefusedDocument> refusals = new ConcurrentLinkedQueue<>();
    private final Map<ManagedIndex, String> unusableIndexes =
            new ConcurrentSkipListMap<>(Comparator.comparingLong(ManagedIndex::id));
    private final Set<ManagedIndex> held = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> documents = new ConcurrentHashMap<>();

    private volatile boolean outdated;

    public List<RefusedDocument> refusals() {
        return List.copyOf(refusals);
    }

    /** The indexes whose share of the work was left undone, with the reason. */
    public Map<ManagedIndex, String> unusableIndexes() {
        return Collections.unmodifiableMap(unusableIndexes);
    }

    /** Whether it was passed by as one of the {@link HeldIndexes}, rather than found missing. */
    public boolean wasHeld(ManagedIndex index) {
        return held.contains(index);
    }

    /** @throws UnusableIndexException if any index's share of the work was left undone */
    public void requireIndexes() {
        if (!unusableIndexes.isEmpty()) {
            throw new UnusableIndexException(String.join("; ", unusableIndexes.values()));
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
        refusals.add(new RefusedDocument(write.change().element(), write.index().name(), reason));
    }

    void missing(ManagedIndex index, UnusableIndexException cause) {
        unusableIndexes.put(index, String.valueOf(cause.getMessage()));
    }

    void held(ManagedIndex index, String reason) {
        if (unusableIndexes.putIfAbsent(index, reason) == null) {
            held.add(index);
        }
    }

    void sent(ManagedIndex index, int count) {
        documents.merge(index.name(), (long) count, Long::sum);
    }

    /** The schema has changed, so the work was given up and must start again. */
    void markOutdated() {
        outdated = true;
    }

    boolean isOutdated() {
        return outdated;
    }
}
