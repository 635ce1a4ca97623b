package org.janusgraph.cdc.read;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.janusgraph.cdc.change.Columns;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.schema.StoredType;
import org.janusgraph.core.Cardinality;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.jspecify.annotations.Nullable;

/** What to fetch of a vertex for some set of indexes. */
final class VertexPlan {
    /** Past this many, one slice is cheaper than naming each column. */
    private static final int MAX_NAMED_KEYS = 16;

    final Set<Long> keyIds = new HashSet<>();
    final List<StaticBuffer> columns = new ArrayList<>();
    final @Nullable SliceQuery range;
    final boolean labelsCanChange;

    VertexPlan(List<ManagedIndex> indexes, boolean labelsCanChange) {
        this.labelsCanChange = labelsCanChange;
        List<StoredType> keys = indexes.stream()
                .flatMap(index -> index.fields().stream())
                .map(ManagedIndex.Field::key)
                .filter(key -> keyIds.add(key.longId()))
                .sorted(Comparator.comparing(StoredType::header))
                .collect(Collectors.toList());
        if (keys.size() <= MAX_NAMED_KEYS && keys.stream().allMatch(key -> key.cardinality() == Cardinality.SINGLE)) {
            columns.add(Columns.EXISTENCE);
            columns.add(Columns.LABEL);
            keys.forEach(key -> columns.add(key.header()));
            range = null;
        } else {
            range = new SliceQuery(
                    Columns.EXISTENCE, Iterables.getLast(keys).columns().getSliceEnd());
        }
    }
}
