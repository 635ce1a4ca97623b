package org.janusgraph.cdc.read;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.List;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.Columns;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.Cell;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.schema.TypeCatalog;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.indexing.IndexEntry;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.jspecify.annotations.Nullable;

/** A vertex's existence, label and indexed properties. */
final class VertexRead extends ElementRead {
    private static final long NO_LABEL = -1;

    private final VertexPlan plan;
    private final List<Cell> properties = new ArrayList<>(4);
    private @Nullable Cell existence;
    private @Nullable Cell label;
    private @Nullable ListMultimap<Long, Cell> propertiesByKey;

    VertexRead(Change change, TypeCatalog types, VertexPlan plan) {
        super(change, types);
        this.plan = plan;
        this.columns = plan.columns;
        this.range = plan.range;
    }

    @Override
    void accept(Cell cell) {
        StaticBuffer column = cell.entry().getColumn();
        if (column.equals(Columns.EXISTENCE)) {
            existence = cell;
        } else if (column.equals(Columns.LABEL)) {
            label = cell;
        } else if (plan.keyIds.contains(typeOf(cell))) {
            properties.add(cell);
        }
    }

    @Override
    void reset() {
        properties.clear();
    }

    @Override
    @Nullable
    Document build(ManagedIndex index) {
        if (propertiesByKey == null) {
            propertiesByKey = Multimaps.index(properties, VertexRead::typeOf);
        }
        ListMultimap<Long, Cell> byKey = propertiesByKey;
        boolean accepted = index.accepts(
                label == null
                        ? NO_LABEL
                        : (Long) types.parseHeader(label.entry()).getOtherVertexId());
        if (!accepted && label != null && !plan.labelsCanChange) {
            return null;
        }
        if (index.fields().stream()
                .noneMatch(field -> byKey.containsKey(field.key().longId()))) {
            return change.isCertain(index) ? Document.NONE : null;
        }
        if (existence == null || !accepted) {
            return Document.NONE;
        }
        List<IndexEntry> entries = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        cells.add(existence);
        for (ManagedIndex.Field field : index.fields()) {
            for (Cell cell : byKey.get(field.key().longId())) {
                entries.add(new IndexEntry(
                        field.name(), types.parseHeader(cell.entry()).getValue()));
                cells.add(cell);
            }
        }
        return new Document(entries, cells);
    }

    private static long typeOf(Cell cell) {
        return UnreadableException.whileParsing(
                "column", () -> IDHandler.readRelationType(cell.entry().asReadBuffer()).typeId);
    }
}
