package org.janusgraph.cdc.graph;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.janusgraph.cdc.failure.OutageException;
import org.jspecify.annotations.Nullable;

/** Some columns of every row in a token range, a page at a time. A page that fails can be asked for again. */
final class CellScan {
    private static final int PAGE_BYTES = 1 << 20;

    /** Few, since nothing is known yet of their size. */
    private static final int FIRST_PAGE = 8;

    private final CellReader reader;
    private final BoundStatement statement;
    private final Portion page = new Portion(PAGE_BYTES, FIRST_PAGE, CellReader.PAGE_CELLS);
    private @Nullable ByteBuffer position;
    private boolean finished;

    CellScan(CellReader reader, BoundStatement statement) {
        this.reader = reader;
        this.statement = statement;
    }

    boolean hasNext() {
        return !finished;
    }

    /** In token order, and within a row in column order. A row can go on in the next page. */
    List<Cell> next() {
        List<Cell> cells = new ArrayList<>();
        int size = Math.max(2, page.size());
        try {
            position = reader.page(statement.setPageSize(size).setPagingState(position), cells::add);
        } catch (OutageException e) {
            // The page's size may be why it failed.
            page.follow(size, 4L * PAGE_BYTES);
            throw e;
        }
        finished = position == null;
        page.follow(
                cells.size(),
                cells.stream().mapToLong(cell -> cell.entry().length()).sum());
        return cells;
    }
}
