package org.janusgraph.cdc.internal.change;

import java.util.ArrayList;
import java.util.List;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.patch.core.RowWrite;
import org.janusgraph.diskstorage.StaticBuffer;
import org.jspecify.annotations.Nullable;

/** The event that a cell will become, made where it was written. */
public final class CommittedCell implements CellEvent {
    private final StaticBuffer row;
    private final StaticBuffer column;
    private final @Nullable StaticBuffer value;

    private CommittedCell(StaticBuffer row, StaticBuffer column, @Nullable StaticBuffer value) {
        this.row = row;
        this.column = column;
        this.value = value;
    }

    public static List<CellEvent> allOf(RowWrite write) {
        List<CellEvent> events = new ArrayList<>();
        write.deletions().forEach(cell -> events.add(new CommittedCell(write.row(), cell.getColumn(), null)));
        write.additions()
                .forEach(cell -> events.add(new CommittedCell(write.row(), cell.getColumn(), cell.getValue())));
        return events;
    }

    @Override
    public byte[] row() {
        return row.as(StaticBuffer.ARRAY_FACTORY);
    }

    @Override
    public byte[] column() {
        return column.as(StaticBuffer.ARRAY_FACTORY);
    }

    @Override
    public byte @Nullable [] value() {
        return value == null ? null : value.as(StaticBuffer.ARRAY_FACTORY);
    }

    @Override
    public @Nullable String keyspace() {
        return null;
    }

    @Override
    public @Nullable String table() {
        return null;
    }
}
