package org.janusgraph.cdc.internal.storage.cql;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.runtime.AdaptiveBatchSize;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.cdc.internal.storage.CellScan;
import org.janusgraph.cdc.internal.storage.CellTable;
import org.jspecify.annotations.Nullable;

/** One paged query, whose pages follow the size of its cells. */
final class CqlScan implements CellScan {
    private static final int PAGE_BYTES = 1 << 20;

    /** Few, since nothing is known yet of their size. */
    private static final int FIRST_PAGE = 8;

    private final CqlTable reader;
    private final BoundStatement statement;
    private final AdaptiveBatchSize page = new AdaptiveBatchSize(PAGE_BYTES, FIRST_PAGE, CellTable.PAGE_CELLS);
    private @Nullable ByteBuffer position;
    private boolean finished;

    CqlScan(CqlTable reader, BoundStatement statement) {
        this.reader = reader;
        this.statement = statement;
    }

    @Override
    public boolean hasNext() {
        return !finished;
    }

    @Override
    public List<Cell> next() {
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
