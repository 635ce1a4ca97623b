package org.janusgraph.cdc.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.Cell;
import org.janusgraph.cdc.graph.CellReader;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.jspecify.annotations.Nullable;

/** One query that serves many elements: some rows, and either named columns or one range. */
final class RowQuery {

    /** ScyllaDB's limit on an IN list. */
    private static final int MAX_COLUMNS = 100;

    /** Every column is looked up in every row, so most lookups are wasted if the rows want different ones. */
    private static final int MAX_LOOKUPS = 250;

    private final @Nullable SliceQuery range;
    private final List<ElementRead> reads = new ArrayList<>();
    private final Map<StaticBuffer, List<ElementRead>> byRow = new HashMap<>();
    private final Set<StaticBuffer> columns = new HashSet<>();

    private long bytes;

    RowQuery(@Nullable SliceQuery range) {
        this.range = range;
    }

    /** A row's elements stay together while they fit, since each query pays for each of its rows. */
    boolean hasRoomFor(ElementRead read, int maxRows) {
        int columnCount = columns.size() + read.columns.size();
        if (byRow.containsKey(read.change.element().row())) {
            return columnCount <= MAX_COLUMNS;
        }
        return reads.isEmpty()
                || (byRow.size() < maxRows
                        && columnCount <= MAX_COLUMNS
                        && (byRow.size() + 1) * columns.size() <= MAX_LOOKUPS);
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

    /** @throws UnreadableException if Cassandra refuses one of the rows */
    void run(CellReader cells) {
        if (range != null) {
            cells.read(byRow.keySet(), range, this::deliver);
        } else if (!columns.isEmpty()) {
            cells.read(byRow.keySet(), columns, this::deliver);
        }
    }

    private void deliver(Cell cell) {
        bytes += cell.entry().length();
        StaticBuffer column = cell.entry().getColumn();
        for (ElementRead read : byRow.getOrDefault(cell.row(), List.of())) {
            if (range != null || read.columns.contains(column)) {
                try {
                    read.accept(cell);
                } catch (UnreadableException e) {
                    read.fail(e);
                }
            }
        }
    }
}
