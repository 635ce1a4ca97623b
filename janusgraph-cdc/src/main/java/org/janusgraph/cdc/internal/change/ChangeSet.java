package org.janusgraph.cdc.internal.change;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Changes coalesced by element. Not thread-safe: it is filled by one thread, then handed on. */
public final class ChangeSet {
    private static final Comparator<Change> STORAGE_ORDER = Comparator.comparing(
                    (Change change) -> change.element().row())
            .thenComparing(change -> Iterables.getFirst(change.columns(), Columns.EXISTENCE));

    private final Map<Element, Change> changes = new HashMap<>();

    public static ChangeSet of(Iterable<Element> elements) {
        ChangeSet set = new ChangeSet();
        elements.forEach(element -> set.add(Change.of(element)));
        return set;
    }

    public void add(Change change) {
        Change earlier = changes.putIfAbsent(change.element(), change);
        if (earlier != null) {
            earlier.absorb(change);
        }
    }

    public void addAll(ChangeSet other) {
        other.changes.values().forEach(this::add);
    }

    public int size() {
        return changes.size();
    }

    /** A vertex and its relations then share a query, and a wide row's query stays within a few of its disk blocks. */
    public List<Change> inRowOrder() {
        List<Change> sorted = new ArrayList<>(changes.values());
        sorted.sort(STORAGE_ORDER);
        return sorted;
    }
}
