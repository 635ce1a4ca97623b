package org.janusgraph.cdc.internal.worker;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.runtime.Environment;

/** Visits that must wait until a dual-mode commit's own index write has landed, by {@link Environment#nanoTime}. */
final class DelayedChanges {
    private final NavigableMap<Long, ChangeSet> byDueTime = new TreeMap<>();

    ChangeSet at(long dueNanos) {
        return byDueTime.computeIfAbsent(dueNanos, due -> new ChangeSet());
    }

    void addAll(DelayedChanges other) {
        other.byDueTime.forEach((due, changes) -> at(due).addAll(changes));
    }

    void moveDue(long nowNanos, ChangeSet into) {
        Map<Long, ChangeSet> due = byDueTime.headMap(nowNanos, true);
        due.values().forEach(into::addAll);
        due.clear();
    }

    long lastDue(long ifNone) {
        return byDueTime.isEmpty() ? ifNone : byDueTime.lastKey();
    }

    int size() {
        return byDueTime.values().stream().mapToInt(ChangeSet::size).sum();
    }
}
