package org.janusgraph.cdc.internal.storage;

import java.util.Collection;
import java.util.function.Consumer;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;

/**
 * Reads one table past every cache, and sees every write that has finished. A method throws {@link OutageException} if
 * it may work later, and {@link UnreadableException} if the cells that were asked for are the trouble.
 */
public interface CellTable {
    /** The most cells that one request asks for. */
    int PAGE_CELLS = 5_000;

    /** Reads each of the columns in each of the rows, {@value #PAGE_CELLS} pairs at most. */
    void read(Collection<StaticBuffer> rows, Collection<StaticBuffer> columns, Consumer<Cell> sink);

    /** @param firstPage how many cells to ask for before anything is known of their size */
    void read(Collection<StaticBuffer> rows, SliceQuery range, int firstPage, Consumer<Cell> sink);

    default void read(Collection<StaticBuffer> rows, SliceQuery range, Consumer<Cell> sink) {
        read(rows, range, PAGE_CELLS, sink);
    }

    /** Rows with the same result here are best read in one request. */
    Object replicaOf(StaticBuffer row);

    RowRange allRows();

    CellScan scan(RowRange rows, Collection<StaticBuffer> columns);

    CellScan scan(RowRange rows, SliceQuery range);

    /** The whole of a small table, in any order. */
    void forEachCell(Consumer<Cell> sink);
}
