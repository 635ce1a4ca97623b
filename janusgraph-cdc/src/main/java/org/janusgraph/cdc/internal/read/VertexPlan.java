package org.janusgraph.cdc.internal.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.janusgraph.cdc.internal.change.Columns;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.StoredType;
import org.janusgraph.core.Cardinality;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;

/** What to fetch of a vertex for some set of indexes. It never takes in a key that none of them has. */
final class VertexPlan {
    final Set<Long> keyIds = new HashSet<>();

    /** The vertex's existence and label, and its SINGLE keys. */
    final List<StaticBuffer> columns = new ArrayList<>(List.of(Columns.EXISTENCE, Columns.LABEL));

    /** The columns of each SET or LIST key, by the key's id. */
    final Map<Long, SliceQuery> ranges = new TreeMap<>();

    final boolean labelsCanChange;

    VertexPlan(List<ManagedIndex> indexes, boolean labelsCanChange) {
        this.labelsCanChange = labelsCanChange;
        for (ManagedIndex index : indexes) {
            for (ManagedIndex.Field field : index.fields()) {
                if (keyIds.add(field.key().longId())) {
                    include(field.key());
                }
            }
        }
    }

    private void include(StoredType key) {
        if (key.cardinality() == Cardinality.SINGLE) {
            columns.add(key.header());
        } else {
            ranges.put(key.longId(), key.columns());
        }
    }
}
