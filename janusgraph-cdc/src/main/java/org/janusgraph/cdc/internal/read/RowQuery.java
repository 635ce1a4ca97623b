package org.janusgraph.cdc.internal.read;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.config.SizeLimit;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.cdc.internal.storage.CellTable;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;

/** The queries that serve many elements at once: some rows, with named columns and ranges. */
final class RowQuery {
    /** ScyllaDB's limit on an IN list. */
    private static final int MAX_COLUMNS = 100;

    /** Every column is looked up in every row, so most lookups are wasted if the rows want different ones. */
    private static final int MAX_LOOKUPS = 250;

    /** An element with more columns than this would leave little room for others that want different ones. */
    private static final int MAX_SHARED_COLUMNS = 18;

    /** Elements that together hold more than this are read one at a time. */
    static final long MAX_BYTES = 8 << 20;

    /** Few, since nothing is known yet of their size. */
    private static final int FIRST_CELLS_PER_ROW = 16;

    private final List<ElementRead> reads = new ArrayList<>();
    private final Map<StaticBuffer, List<ElementRead>> byRow = new HashMap<>();
    private final Set<StaticBuffer> columns = new HashSet<>();

    /** Whether all of its elements want the same columns and ranges. */
    private final boolean uniform;

    private long bytes;

    RowQuery(ElementRead first) {
        uniform = needsItsOwnKind(first);
        add(first);
    }

    /** Elements can share a query if this is equal for them. */
    static Object kindOf(ElementRead read) {
        return needsItsOwnKind(read) ? List.of(read.columns, read.ranges) : List.of();
    }

    private static boolean needsItsOwnKind(ElementRead read) {
        return !read.ranges.isEmpty() || read.columns.size() > MAX_SHARED_COLUMNS;
    }

    /** A row's elements stay together while they fit, since each query pays for each of its rows. */
    boolean hasRoomFor(ElementRead read, int maxRows) {
        if (uniform) {
            return byRow.size() < maxRows;
        }
        int columnCount = columns.size() + read.columns.size();
        if (byRow.containsKey(read.change.element().row())) {
            return columnCount <= MAX_COLUMNS;
        }
        return byRow.size() < maxRows
                && columnCount <= MAX_COLUMNS
                && (byRow.size() + 1) * columns.size() <= MAX_LOOKUPS;
    }

    void add(ElementRead read) {
        reads.add(read);
        byRow.computeIfAbsent(read.change.element().row(), row -> new ArrayList<>(2))
                .add(read);
        columns.addAll(read.columns);
    }

    int rows() {
        return byRow.size();
    }

    long bytes() {
        return bytes;
    }

    List<ElementRead> reads() {
        return reads;
    }

    /** @throws UnreadableException if Cassandra refuses one of the rows, or they hold too much */
    void run(CellTable cells) {
        readColumns(cells, MAX_BYTES);
        reads.get(0).ranges.forEach(range -> readRange(cells, range, MAX_BYTES));
    }

    /** Reads one element. What cannot be read is recorded in it, so that only the documents which need that fail. */
    static void runAlone(ElementRead read, CellTable cells) {
        long maxBytes = 2 * SizeLimit.ELEMENT_BYTES;
        read.reset();
        try {
            new RowQuery(read).readColumns(cells, maxBytes);
        } catch (UnreadableException e) {
            read.fail(e);
            return;
        }
        for (SliceQuery range : read.ranges) {
            try {
                new RowQuery(read).readRange(cells, range, maxBytes);
            } catch (UnreadableException e) {
                read.fail(range, e);
            }
        }
    }

    private void readColumns(CellTable cells, long maxBytes) {
        for (List<StaticBuffer> some : Iterables.partition(columns, MAX_COLUMNS)) {
            cells.read(byRow.keySet(), some, cell -> deliver(cell, maxBytes));
        }
    }

    private void readRange(CellTable cells, SliceQuery range, long maxBytes) {
        cells.read(byRow.keySet(), range, FIRST_CELLS_PER_ROW * rows(), cell -> deliver(cell, maxBytes));
    }

    private void deliver(Cell cell, long maxBytes) {
        bytes += ElementRead.CELL_OVERHEAD_BYTES + cell.entry().length();
        if (bytes > maxBytes) {
            throw SizeLimit.exceeded();
        }
        StaticBuffer column = cell.entry().getColumn();
        for (ElementRead read : byRow.getOrDefault(cell.row(), List.of())) {
            if (uniform || read.columns.contains(column)) {
                try {
                    read.accept(cell);
                } catch (UnreadableException e) {
                    read.fail(e);
                }
            }
        }
    }
}
