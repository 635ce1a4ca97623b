package org.janusgraph.cdc.internal.storage;

import com.google.common.collect.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of every row in a range, each cell once and in order. Cassandra refuses a query that crosses too
 * many tombstones, so the cursor then asks for less at a time: fewer rows, and within one row fewer columns.
 */
public final class CellCursor {
    /** A refusal costs as much as thousands of empty answers, so few wide steps are quicker than halving. */
    private static final int PIECES = 16;

    /** With this many refusals and no answer between them, tombstones are not the cause. */
    private static final int MAX_REFUSALS = 100;

    private final CellTable reader;
    private final Environment environment;
    private final Retrier retrier;

    private final RowRange whole;
    private final BiConsumer<RowRange, UnreadableException> gaps;
    private final Deque<Piece> left = new ArrayDeque<>();
    private final Deque<Cell> page = new ArrayDeque<>();
    private @Nullable CellScan scan;
    private @Nullable Cell last;
    private int refusals;
    private long pageStartNanos;

    private static final class Piece {
        final RowRange rows;
        final ScanColumns columns;

        Piece(RowRange rows, ScanColumns columns) {
            this.rows = rows;
            this.columns = columns;
        }
    }

    /** @param gaps told of rows of which some cells cannot be had, before any cell that follows them */
    public CellCursor(
            CellTable reader,
            Environment environment,
            Retrier retrier,
            RowRange rows,
            ScanColumns columns,
            BiConsumer<RowRange, UnreadableException> gaps) {
        this.reader = reader;
        this.environment = environment;
        this.retrier = retrier;

        this.whole = rows;
        this.pageStartNanos = environment.nanoTime();
        this.gaps = gaps;
        left.add(new Piece(rows, columns));
    }

    /** The next cell, or null after the last. */
    public @Nullable Cell peek() {
        if (page.isEmpty() && !left.isEmpty()) {
            pageStartNanos = environment.nanoTime();
            do {
                fetch(left.element());
            } while (page.isEmpty() && !left.isEmpty());
        }
        return page.peek();
    }

    /** Moves past what {@link #peek} returned. */
    public void advance() {
        page.remove();
    }

    /** No cell that is still to come was read before this, on {@link Environment#nanoTime}. */
    public long readSinceNanos() {
        return pageStartNanos;
    }

    private void fetch(Piece piece) {
        CellScan open = scan != null ? scan : retrier.get(() -> piece.columns.scan(reader, piece.rows));
        scan = null;
        try {
            retrier.get(open::next).forEach(this::offer);
            refusals = 0;
            if (open.hasNext()) {
                scan = open;
            } else {
                left.remove();
            }
        } catch (UnreadableException e) {
            left.remove();
            narrow(piece, e);
        }
    }

    /** A narrower query begins at the start of a row, of which some cells may have come already. */
    private void offer(Cell cell) {
        if (last == null
                || !last.row().equals(cell.row())
                || last.entry().getColumn().compareTo(cell.entry().getColumn()) < 0) {
            page.add(cell);
            last = cell;
        }
    }

    private void narrow(Piece piece, UnreadableException cause) {
        RowRange rows = last != null && piece.rows.contains(last.row()) ? piece.rows.from(last.row()) : piece.rows;
        List<Piece> pieces = new ArrayList<>();
        if (rows.canSplit()) {
            rows.split(PIECES).forEach(some -> pieces.add(new Piece(some, piece.columns)));
        } else if (cause.getCause() != null || !piece.columns.isRange()) {
            // Otherwise one cell is too large, and no range is narrow enough to leave out only that.
            piece.columns.split(PIECES).forEach(some -> pieces.add(new Piece(rows, some)));
        }
        refusals++;
        if (refusals >= 2 * MAX_REFUSALS) {
            left.clear();
            gaps.accept(whole.from(rows), cause);
        } else if (refusals == MAX_REFUSALS) {
            left.removeIf(other -> other.rows.upTo == rows.upTo);
            gaps.accept(rows, cause);
        } else if (pieces.size() < 2) {
            gaps.accept(rows, cause);
        } else {
            Lists.reverse(pieces).forEach(left::push);
        }
    }
}
