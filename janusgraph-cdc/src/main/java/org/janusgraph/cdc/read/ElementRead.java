package org.janusgraph.cdc.read;

import java.util.List;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.Cell;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.schema.TypeCatalog;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.jspecify.annotations.Nullable;

/** The reading of one element: what to fetch, what came back, and the documents that follow from it. */
public abstract class ElementRead {
    final Change change;
    final TypeCatalog types;

    /** Exact columns to fetch. */
    List<StaticBuffer> columns = List.of();

    /** Or a range, where the columns cannot be known. */
    @Nullable
    SliceQuery range;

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
     * @throws UnreadableException if a value that the document needs cannot be read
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
    void reset() {}

    final void fail(UnreadableException cause) {
        failure = cause;
    }
}
