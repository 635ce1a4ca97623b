package org.janusgraph.cdc.graph;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some columns of every row in a token range, a page at a time. A page that fails can be asked for again. */
public final class CellScan {
    private final CellReader reader;
    private final BoundStatement statement;
    private final Portion page = new Portion(1 << 20, 100, CellReader.PAGE_CELLS);
    private @Nullable ByteBuffer position;
    private boolean finished;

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
        position = reader.page(statement.setPageSize(Math.max(2, page.size())).setPagingState(position), cells::add);
        finished = position == null;
        page.follow(
                cells.size(),
                cells.stream().mapToLong(cell -> cell.entry().length()).sum());
        return cells;
    }
}
