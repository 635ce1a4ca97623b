package org.janusgraph.cdc.internal.schema;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.janusgraph.graphdb.internal.ElementCategory;

/** All managed indexes as of one reading of the schema, arranged for the question "who cares about this column?". */
public final class IndexCatalog {
    private final Set<String> backingIndexes;
    private final List<ManagedIndex> indexes;
    private final List<ManagedIndex> withDisabled;
    private final List<ManagedIndex> vertexIndexes;
    private final Map<Long, Set<Long>> vertexIndexIdsByKey = new HashMap<>();
    private final Map<Long, List<ManagedIndex>> relationIndexesByType = new ConcurrentHashMap<>();

    IndexCatalog(Set<String> backingIndexes, Collection<ManagedIndex> all) {
        this.backingIndexes = backingIndexes;
        this.withDisabled = select(all, index -> !index.statuses().isEmpty());
        this.indexes = select(all, index -> !index.fields().isEmpty());
        this.vertexIndexes = select(indexes, index -> index.category() == ElementCategory.VERTEX);
        for (ManagedIndex index : vertexIndexes) {
            index.fields()
                    .forEach(field -> vertexIndexIdsByKey
                            .computeIfAbsent(field.key().longId(), key -> new HashSet<>())
                            .add(index.id()));
        }
    }

    public Set<String> backingIndexes() {
        return backingIndexes;
    }

    public List<ManagedIndex> indexes() {
        return indexes;
    }

    /** Also those that nobody writes to. */
    public List<ManagedIndex> indexesWithDisabled() {
        return withDisabled;
    }

    public List<ManagedIndex> vertexIndexes() {
        return vertexIndexes;
    }

    /** The ids of the vertex indexes that have this key as a field. */
    public Set<Long> vertexIndexesOn(long keyId) {
        return vertexIndexIdsByKey.getOrDefault(keyId, Set.of());
    }

    /** The indexes in which an edge of this label, or a property of this key, can have a document. */
    public List<ManagedIndex> relationIndexes(long typeId) {
        return relationIndexesByType.computeIfAbsent(
                typeId, id -> select(indexes, index -> index.holdsRelationsOf(id)));
    }

    private static List<ManagedIndex> select(Collection<ManagedIndex> indexes, Predicate<ManagedIndex> filter) {
        return indexes.stream().filter(filter).collect(Collectors.toUnmodifiableList());
    }
}
