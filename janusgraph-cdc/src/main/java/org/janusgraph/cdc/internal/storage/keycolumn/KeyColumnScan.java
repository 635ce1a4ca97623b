package org.janusgraph.cdc.internal.storage.keycolumn;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.internal.runtime.AdaptiveBatchSize;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.cdc.internal.storage.CellScan;
import org.janusgraph.cdc.internal.storage.CellTable;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;

/** Lists some rows, reads their cells, and then lists the next. It holds no cursor open between two pages. */
final class KeyColumnScan implements CellScan {
    private static final int ROWS_PER_LISTING = 200;
    private static final int PAGE_BYTES = 1 << 20;

    private final KeyColumnTable table;
    private final StaticBuffer end;
    private final List<SliceQuery> ranges;
    private final AdaptiveBatchSize cellsPerRead = new AdaptiveBatchSize(PAGE_BYTES, 8, CellTable.PAGE_CELLS);
    /** The rows that were listed, each with each range that is still to be read of it. */
    private final Deque<Map.Entry<StaticBuffer, SliceQuery>> unread = new ArrayDeque<>();
    /** Kept here, so that a page which fails halfway loses nothing. */
    private final List<Cell> page = new ArrayList<>();

    private StaticBuffer start;
    private boolean startWasListed;
    private boolean allListed;

    /** @param ranges in order */
    KeyColumnScan(KeyColumnTable table, StaticBuffer start, StaticBuffer end, List<SliceQuery> ranges) {
        this.table = table;
        this.start = start;
        this.end = end;
        this.ranges = ranges;
    }

    @Override
    public boolean hasNext() {
        return !allListed || !unread.isEmpty();
    }

    @Override
    public List<Cell> next() {
        if (unread.isEmpty()) {
            listRows();
        }
        long bytes = 0;
        while (!unread.isEmpty() && bytes < PAGE_BYTES) {
            bytes += readOnce();
        }
        List<Cell> cells = List.copyOf(page);
        page.clear();
        return cells;
    }

    private void listRows() {
        SliceQuery any = new SliceQuery(
                ranges.get(0).getSliceStart(), Iterables.getLast(ranges).getSliceEnd());
        List<StaticBuffer> rows = table.rows(start, end, any, ROWS_PER_LISTING);
        for (StaticBuffer row : rows) {
            if (!startWasListed || !row.equals(start)) {
                ranges.forEach(range -> unread.add(Map.entry(row, range)));
            }
        }
        allListed = rows.size() < ROWS_PER_LISTING;
        start = Iterables.getLast(rows, start);
        startWasListed = true;
    }

    /** Returns how many bytes it read. */
    private long readOnce() {
        StaticBuffer row = unread.element().getKey();
        SliceQuery range = unread.element().getValue();
        int limit = cellsPerRead.size();
        List<Entry> entries = table.fetch(row, range.updateLimit(limit));
        unread.remove();
        if (entries.size() == limit) {
            unread.push(Map.entry(row, KeyColumnTable.after(Iterables.getLast(entries), range)));
        }
        entries.forEach(entry -> page.add(table.cell(row, entry)));
        long bytes = entries.stream().mapToLong(Entry::length).sum();
        cellsPerRead.follow(entries.size(), bytes);
        return bytes;
    }
}
