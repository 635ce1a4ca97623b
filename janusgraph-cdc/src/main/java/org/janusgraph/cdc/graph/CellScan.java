package org.janusgraph.cdc.graph;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some columns of every row in a token range, a page at a time. A page that fails can be asked for again. */
public final class CellScan {
    private static final int PAGE_BYTES = 1 << 20;

    private final CellReader reader;
    private final BoundStatement statement;
    private @Nullable ByteBuffer position;
    private boolean finished;

    /** Starts low and follows the size of the cells, as in a read. */
    private int pageSize = 100;

    CellScan(CellReader reader, BoundStatement statement) {
        this.reader = reader;
        this.statement = statement;
    }

    public boolean hasNext() {
        return !finished;
    }

    /** In token order, and within a row in column order. A row can go on in the next page. */
    public List<Cell> next() {
        List<Cell> cells = new ArrayList<>();
        position = reader.page(statement.setPageSize(pageSize).setPagingState(position), cells::add);
        finished = position == null;
        long bytes = cells.stream().mapToLong(cell -> cell.entry().length()).sum();
        pageSize =
                (int) Longs.constrainToRange((long) PAGE_BYTES * cells.size() / (bytes + 1), 2, CellReader.PAGE_CELLS);
        return cells;
    }
}
