package org.janusgraph.cdc.internal.read;

import java.util.List;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.config.SizeLimit;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.jspecify.annotations.Nullable;

/** The reading of one element: what to fetch, what came back, and the documents that follow from it. */
public abstract class ElementRead {
    /** Counted for each cell beside its bytes, so that a very long list of small values meets the limit too. */
    static final long CELL_OVERHEAD_BYTES = 64;

    final Change change;
    final TypeCatalog types;

    /** Exact columns to fetch. */
    List<StaticBuffer> columns = List.of();

    /** And ranges, where the columns cannot be known. */
    List<SliceQuery> ranges = List.of();

    private long bytes;
    private @Nullable UnreadableException failure;

    ElementRead(Change change, TypeCatalog types) {
        this.change = change;
        this.types = types;
    }

    public Change change() {
        return change;
    }

    /**
     * Returns null if the index needs no write, because another event answers for whatever it holds.
     *
     * @throws UnreadableException if a value that the document needs cannot be read, or is over the limit
     */
    public final @Nullable Document documentFor(ManagedIndex index) {
        if (failure != null) {
            throw failure;
        }
        return build(index);
    }

    abstract @Nullable Document build(ManagedIndex index);

    /** Offered every cell that a query finds in this element's row. */
    abstract void accept(Cell cell);

    /** Forgets the cells of a query that failed halfway. */
    void reset() {
        bytes = 0;
        failure = null;
    }

    final void fail(UnreadableException cause) {
        failure = cause;
    }

    /** One of {@link #ranges} cannot be read. */
    void fail(SliceQuery range, UnreadableException cause) {
        fail(cause);
    }

    /** What the kept cells come to once they are unpacked. */
    final long bytes() {
        return bytes;
    }

    /** Counts a cell that is to be kept. Returns false, and counts nothing, if that would pass the limit. */
    final boolean admit(Cell cell) {
        long size = sizeOf(cell);
        boolean fits = bytes + size <= SizeLimit.ELEMENT_BYTES;
        bytes += fits ? size : 0;
        return fits;
    }

    /** Takes back what {@link #admit} counted. */
    final void release(Cell cell) {
        bytes -= sizeOf(cell);
    }

    private long sizeOf(Cell cell) {
        try {
            return CELL_OVERHEAD_BYTES + types.unpackedBytes(cell.entry());
        } catch (UnreadableException e) {
            // Building the document reports it, if the document needs that part of the cell.
            return CELL_OVERHEAD_BYTES + cell.entry().length();
        }
    }
}
