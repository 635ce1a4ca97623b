package org.janusgraph.cdc.internal.read;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.Column;
import org.janusgraph.cdc.internal.config.SizeLimit;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.diskstorage.indexing.IndexEntry;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.jspecify.annotations.Nullable;

/** A vertex's existence, label and indexed properties. */
final class VertexRead extends ElementRead {
    private static final long NO_LABEL = -1;

    private final VertexPlan plan;
    private final List<Cell> properties = new ArrayList<>(4);
    /** By key id. The indexes that lack these keys still get their documents. */
    private final Map<Long, UnreadableException> unreadableKeys = new HashMap<>(0);

    private @Nullable Cell existence;
    private @Nullable Cell label;
    private @Nullable ListMultimap<Long, Cell> propertiesByKey;

    VertexRead(Change change, TypeCatalog types, VertexPlan plan) {
        super(change, types);
        this.plan = plan;
        this.columns = plan.columns;
        this.ranges = List.copyOf(plan.ranges.values());
    }

    @Override
    void accept(Cell cell) {
        Column column = Column.of(cell.entry().getColumn());
        if (column.kind() == Column.Kind.EXISTENCE) {
            existence = cell;
        } else if (column.kind() == Column.Kind.LABEL) {
            label = cell;
        } else {
            acceptProperty(column.typeId(), cell);
        }
    }

    private void acceptProperty(long keyId, Cell cell) {
        if (!plan.keyIds.contains(keyId) || unreadableKeys.containsKey(keyId)) {
            return;
        }
        if (admit(cell)) {
            properties.add(cell);
        } else {
            failKey(keyId, SizeLimit.exceeded());
        }
    }

    @Override
    void fail(SliceQuery range, UnreadableException cause) {
        Maps.filterValues(plan.ranges, range::equals).keySet().forEach(keyId -> failKey(keyId, cause));
    }

    private void failKey(long keyId, UnreadableException cause) {
        unreadableKeys.putIfAbsent(keyId, cause);
        properties.stream().filter(cell -> typeOf(cell) == keyId).forEach(this::release);
        properties.removeIf(cell -> typeOf(cell) == keyId);
    }

    @Override
    void reset() {
        super.reset();
        existence = null;
        label = null;
        properties.clear();
        unreadableKeys.clear();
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
        // No event can have put it into this index, but a repair finds whatever somebody else did.
        if (!accepted && label != null && !plan.labelsCanChange && !change.needsSearch()) {
            return null;
        }
        Document nothing = existence == null ? Document.NONE : Document.NO_VALUES;
        if (index.fields().stream()
                .map(field -> field.key().longId())
                .noneMatch(keyId -> byKey.containsKey(keyId) || unreadableKeys.containsKey(keyId))) {
            return !change.isCertain(index) ? null : accepted ? nothing : Document.NONE;
        }
        if (existence == null || !accepted) {
            return Document.NONE;
        }
        List<IndexEntry> entries = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        cells.add(existence);
        for (ManagedIndex.Field field : index.fields()) {
            UnreadableException failure = unreadableKeys.get(field.key().longId());
            if (failure != null) {
                throw failure;
            }
            for (Cell cell : byKey.get(field.key().longId())) {
                entries.add(new IndexEntry(
                        field.name(), types.parseHeader(cell.entry()).getValue()));
                cells.add(cell);
            }
        }
        return new Document(entries, cells);
    }

    private static long typeOf(Cell cell) {
        return Column.of(cell.entry().getColumn()).typeId();
    }
}
