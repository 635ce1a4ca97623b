package org.janusgraph.cdc.internal.change;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.schema.IndexCatalog;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.diskstorage.StaticBuffer;

/**
 * Why an element needs a visit. An index is either certain, and then written whatever the read finds, or merely
 * possible, and then written only if the read finds one of its fields: had a field gone, its own event would say so.
 */
public final class Change {
    /** Enough for a burst of updates to one edge. Past it, searching the label is the cheaper way to find it. */
    private static final int MAX_COLUMNS = 16;

    private static final long UNKNOWN = Long.MAX_VALUE;

    private final Element element;
    private Set<Long> certainIndexes = Set.of();
    private boolean allCertain;
    private boolean allPossible;
    private List<StaticBuffer> columns = List.of();
    private boolean search;
    private boolean expiry;
    private long notBeforeNanos = UNKNOWN;
    private Instant committedAt = Instant.MAX;

    private Change(Element element) {
        this.element = element;
    }

    /** Nothing is known but the element, so every document of it is rewritten or deleted. */
    public static Change of(Element element) {
        Change change = new Change(element);
        change.distrust();
        return change;
    }

    /** The same, for an element whose noted expiry time has come. */
    public static Change ofExpiry(Element element) {
        Change change = of(element);
        change.expiry = true;
        return change;
    }

    /** Only the element's documents in these indexes. A relation is looked for in {@code columns} first. */
    public static Change ofDocuments(Element element, Set<Long> indexIds, List<StaticBuffer> columns) {
        Change change = ofFields(element, indexIds);
        change.columns = columns;
        change.search = true;
        return change;
    }

    /** Leaves only these of the indexes that {@link #ofDocuments} was given. */
    public void narrowTo(List<ManagedIndex> indexes) {
        if (indexes.size() < certainIndexes.size()) {
            certainIndexes = indexes.stream().map(ManagedIndex::id).collect(Collectors.toSet());
        }
    }

    static Change ofFields(Element vertex, Set<Long> indexIds) {
        Change change = new Change(vertex);
        change.certainIndexes = indexIds;
        return change;
    }

    static Change ofExistence(Element vertex) {
        Change change = new Change(vertex);
        change.allPossible = true;
        return change;
    }

    /** @param missMeansGone false if the relation may have moved on, in which case a later event finds it */
    static Change ofRelation(Element relation, StaticBuffer column, boolean missMeansGone) {
        Change change = new Change(relation);
        change.columns = List.of(column);
        change.allPossible = true;
        change.allCertain = missMeansGone;
        return change;
    }

    /** Drops every shortcut that rests on other events, as after a write that may have overtaken theirs. */
    public void distrust() {
        allCertain = true;
        search = true;
    }

    /** Says that any read which starts after this moment, on {@link Environment#nanoTime}, sees the change. */
    public void visibleFrom(long nanos) {
        notBeforeNanos = nanos;
    }

    /** About when its event was written, or earlier. */
    public void committedAt(Instant time) {
        committedAt = time;
    }

    /** An event from before a restore may be about another element that had the same id. */
    public void distrustIfBefore(Instant restoredAt) {
        if (committedAt.isBefore(restoredAt)) {
            distrust();
        }
    }

    public boolean isSeenByReadAt(long startNanos) {
        return startNanos > notBeforeNanos;
    }

    void absorb(Change other) {
        committedAt = Comparators.min(committedAt, other.committedAt);
        notBeforeNanos = Math.max(notBeforeNanos, other.notBeforeNanos);
        if (!certainIndexes.containsAll(other.certainIndexes)) {
            certainIndexes = certainIndexes.isEmpty()
                    ? other.certainIndexes
                    : Sets.union(certainIndexes, other.certainIndexes).immutableCopy();
        }
        allCertain |= other.allCertain;
        allPossible |= other.allPossible;
        search |= other.search;
        expiry |= other.expiry;
        for (StaticBuffer column : other.columns) {
            if (columns.contains(column)) {
                continue;
            }
            if (columns.size() == MAX_COLUMNS) {
                distrust();
            } else {
                columns = ImmutableList.<StaticBuffer>builder()
                        .addAll(columns)
                        .add(column)
                        .build();
            }
        }
    }

    public Element element() {
        return element;
    }

    public boolean isCertain(ManagedIndex index) {
        return allCertain || certainIndexes.contains(index.id());
    }

    /** The indexes to consider, certain or possible. */
    public List<ManagedIndex> indexes(IndexCatalog catalog) {
        List<ManagedIndex> all =
                element.isVertex() ? catalog.vertexIndexes() : catalog.relationIndexes(element.typeId());
        return allCertain || allPossible
                ? all
                : all.stream().filter(this::isCertain).collect(Collectors.toList());
    }

    public boolean isExpiry() {
        return expiry;
    }

    /** Where events saw the relation. */
    public List<StaticBuffer> columns() {
        return columns;
    }

    /** Whether a relation that is in none of {@link #columns} must be looked for before it counts as gone. */
    public boolean needsSearch() {
        return search;
    }
}
