package org.janusgraph.cdc.testkit.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.EntryList;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.KeyRangeQuery;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.diskstorage.util.StaticArrayEntryList;
import org.jspecify.annotations.Nullable;

/** A graph's tables, in memory. Thread-safe, since a real graph reads them from threads of its own. */
final class Cells {
    /** @param value null for a deletion */
    record Write(
            String table,
            StaticBuffer row,
            StaticBuffer column,
            @Nullable StaticBuffer value) {}

    private final Map<String, NavigableMap<StaticBuffer, NavigableMap<StaticBuffer, Entry>>> tables = new HashMap<>();

    synchronized Cells copy() {
        Cells copy = new Cells();
        copy.restore(this);
        return copy;
    }

    synchronized void restore(Cells backup) {
        tables.clear();
        backup.tables.forEach(
                (name, rows) -> rows.forEach((key, row) -> rowsOf(name).put(key, new TreeMap<>(row))));
    }

    synchronized void apply(Write write) {
        NavigableMap<StaticBuffer, Entry> row =
                rowsOf(write.table()).computeIfAbsent(write.row(), key -> new TreeMap<>());
        if (write.value() == null) {
            row.remove(write.column());
        } else {
            row.put(write.column(), StaticArrayEntry.of(write.column(), write.value()));
        }
    }

    synchronized List<Write> contentOf(String table) {
        return rowsOf(table).entrySet().stream()
                .flatMap(row -> row.getValue().values().stream()
                        .map(cell -> new Write(table, row.getKey(), cell.getColumn(), cell.getValue())))
                .toList();
    }

    synchronized EntryList slice(String table, StaticBuffer key, SliceQuery range) {
        NavigableMap<StaticBuffer, Entry> row = rowsOf(table).get(key);
        return row == null
                ? EntryList.EMPTY_LIST
                : StaticArrayEntryList.of(Lists.newArrayList(Iterables.limit(
                        row.subMap(range.getSliceStart(), range.getSliceEnd()).values(), range.getLimit())));
    }

    /** Those that have a cell in the range. */
    synchronized List<StaticBuffer> keys(String table, KeyRangeQuery range) {
        return List.copyOf(Maps.filterValues(
                        rowsOf(table).subMap(range.getKeyStart(), range.getKeyEnd()),
                        row -> !row.subMap(range.getSliceStart(), range.getSliceEnd())
                                .isEmpty())
                .keySet());
    }

    private NavigableMap<StaticBuffer, NavigableMap<StaticBuffer, Entry>> rowsOf(String table) {
        return tables.computeIfAbsent(table, name -> new TreeMap<>());
    }
}
