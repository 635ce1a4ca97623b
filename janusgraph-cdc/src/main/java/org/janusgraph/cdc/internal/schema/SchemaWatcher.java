package org.janusgraph.cdc.internal.schema;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.janusgraph.cdc.internal.graph.GraphState;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.graphdb.internal.JanusGraphSchemaCategory;
import org.janusgraph.graphdb.types.TypeDefinitionCategory;
import org.jspecify.annotations.Nullable;

/**
 * Reads the managed indexes from storage on every call. A schema commit precedes any data that uses it, so a reading
 * taken after an event arrived knows every index that the event matters to.
 */
public final class SchemaWatcher {
    private final StoredGraph graph;
    private final Supplier<GraphState> states;
    private final BiFunction<String, String, Object> places;
    private final TypeCatalog types;
    private final SchemaList listOfIndexes;

    private final AtomicLong readingsStarted = new AtomicLong();
    private long lastFinishedReading;
    private @Nullable Map<Long, List<Entry>> rows;
    private Map<Long, ManagedIndex> indexes = Map.of();
    private Set<Long> unwrittenKeys = Set.of();
    private volatile Instant restoredAt = Instant.EPOCH;
    private volatile IndexCatalog catalog = new IndexCatalog(Set.of(), List.of());

    /**
     * @param states asked at every reading, and says which backing indexes to watch
     * @param places given a backing index and a store, something that is equal if their documents go to one place
     */
    public SchemaWatcher(StoredGraph graph, Supplier<GraphState> states, BiFunction<String, String, Object> places) {
        this.states = states;
        this.places = places;
        this.graph = graph;
        this.types = new TypeCatalog(graph);
        this.listOfIndexes = new SchemaList(graph, JanusGraphSchemaCategory.GRAPHINDEX);
    }

    public TypeCatalog types() {
        return types;
    }

    /** What the last {@link #read} returned. */
    public IndexCatalog latest() {
        return catalog;
    }

    /** As of the last {@link #read}. */
    public Instant restoredAt() {
        return restoredAt;
    }

    /** Makes the next {@link #read} trust nothing of the earlier ones. */
    public synchronized void forget() {
        forgetTypes();
        indexes = Map.of();
    }

    /** Makes the next {@link #read} fetch keys and labels again. */
    public synchronized void forgetTypes() {
        types.forget();
        rows = null;
    }

    /** Returns the same object for as long as nothing has changed. Threads that wait for one reading share the next. */
    public IndexCatalog read() {
        long startedBefore = readingsStarted.get();
        synchronized (this) {
            if (lastFinishedReading <= startedBefore || rows == null) {
                long reading = readingsStarted.incrementAndGet();
                readFromStorage();
                lastFinishedReading = reading;
            }
            return catalog;
        }
    }

    private void readFromStorage() {
        GraphState state = states.get();
        if (!state.restoredAt().equals(restoredAt)) {
            forget();
            restoredAt = state.restoredAt();
        }
        Map<Long, List<Entry>> currentRows = SchemaRow.read(graph, listOfIndexes.ids());
        Set<String> backingIndexes = state.backingIndexes();
        if (!currentRows.equals(rows)
                || !backingIndexes.equals(catalog.backingIndexes())
                || unwrittenKeys.stream().anyMatch(this::isWritten)) {
            Map<Long, ManagedIndex> current = new TreeMap<>();
            Set<Long> unwritten = new HashSet<>();
            for (Map.Entry<Long, List<Entry>> stored : currentRows.entrySet()) {
                SchemaRow row = new SchemaRow(stored.getKey(), stored.getValue(), types);
                if (isMixedIndex(row)
                        && backingIndexes.contains(
                                row.definition.getValue(TypeDefinitionCategory.BACKING_INDEX, String.class))) {
                    // A schema commit is not atomic. No data depends on it until it is whole, so the rest can wait.
                    row.links.stream()
                            .filter(link -> link.description.getCategory() == TypeDefinitionCategory.INDEX_FIELD
                                    && !isWritten(link.target))
                            .forEach(link -> unwritten.add(link.target));
                    row.links.removeIf(link -> unwritten.contains(link.target));
                    current.put(row.id, new ManagedIndex(row, types, indexes.get(row.id)));
                }
            }
            findSharedStores(current.values());
            rows = currentRows;
            unwrittenKeys = unwritten;
            indexes = current;
            catalog = new IndexCatalog(backingIndexes, current.values());
        }
    }

    /** Names that differ only in case, or a name that a rename has freed, lead to one search index. */
    private void findSharedStores(Collection<ManagedIndex> all) {
        Multimaps.index(
                        Iterables.filter(all, index -> !index.fields().isEmpty()),
                        index -> places.apply(index.backingIndex(), index.store()))
                .asMap()
                .values()
                .stream()
                .filter(sharing -> sharing.size() > 1)
                .forEach(sharing -> sharing.forEach(index -> index.sharesStoreWith(sharing)));
    }

    private static boolean isMixedIndex(SchemaRow row) {
        return row.definition.keySet().containsAll(TypeDefinitionCategory.INDEX_DEFINITION_CATEGORIES)
                && !row.definition.getValue(TypeDefinitionCategory.INTERNAL_INDEX, Boolean.class);
    }

    private boolean isWritten(long keyId) {
        return types.find(keyId) != null;
    }
}
