package org.janusgraph.cdc.patch.core;

import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.janusgraph.graphdb.internal.InternalRelation;
import org.janusgraph.graphdb.internal.InternalRelationType;
import org.janusgraph.graphdb.transaction.StandardJanusGraphTx;
import org.janusgraph.graphdb.types.IndexType;
import org.janusgraph.graphdb.types.vertices.RelationTypeVertex;

/** Decides which markers one commit writes. */
final class CommitMarkers {
    private final WriterPolicy policy;
    private final StandardJanusGraphTx tx;
    private final Map<StaticBuffer, List<Marker>> byRow = new HashMap<>();
    private final List<RowWrite> writes = new ArrayList<>();
    private final LateWriteGuard lateWrites;

    CommitMarkers(WriterPolicy policy, ListMultimap<Object, InternalRelation> mutations, StandardJanusGraphTx tx) {
        this.policy = policy;
        this.tx = tx;
        this.lateWrites = new LateWriteGuard(policy, tx.getGraph());
        mutations.asMap().forEach(this::markRow);
    }

    /** The row's deletions with its markers added, so that no flush can come between them. */
    List<Entry> addTo(StaticBuffer row, List<Entry> additions, List<Entry> deletions) {
        List<Entry> all = withMarkers(row, deletions);
        writes.add(new RowWrite(row, additions, all));
        return all;
    }

    List<RowWrite> writes() {
        return Collections.unmodifiableList(writes);
    }

    private List<Entry> withMarkers(StaticBuffer row, List<Entry> deletions) {
        List<Marker> markers = byRow.get(row);
        if (markers == null) {
            return deletions;
        }
        List<Entry> all = new ArrayList<>(deletions);
        markers.forEach(marker -> all.add(StaticArrayEntry.of(marker.toColumn())));
        return all;
    }

    LateWriteGuard lateWrites() {
        return lateWrites;
    }

    private void markRow(Object vertexId, Collection<InternalRelation> relations) {
        // An update is a removal and an addition under one id. Additions come last, so they win here.
        Map<Long, InternalRelation> latest = new LinkedHashMap<>();
        Set<Long> dual = new HashSet<>();
        boolean dualVertex = false;
        for (InternalRelation relation : relations) {
            if (!(relation.getType() instanceof RelationTypeVertex)
                    || !relation.getVertex(0).id().equals(vertexId)) {
                continue;
            }
            dualVertex = dualVertex || isInDualVertexIndex(relation);
            IndexMode mode = modeOf(relation);
            if (mode != IndexMode.OFF || latest.containsKey(relation.longId())) {
                latest.put(relation.longId(), relation);
            }
            if (mode == IndexMode.DUAL) {
                dual.add(relation.longId());
            }
        }
        if (dualVertex) {
            add(vertexId, Marker.ofVertex(), true);
        }
        latest.forEach((id, relation) -> {
            if (dual.contains(id) || eventsAreAmbiguous(relation)) {
                add(vertexId, markerOf(relation), dual.contains(id));
            }
        });
    }

    private void add(Object vertexId, Marker marker, boolean dual) {
        StaticBuffer row = tx.getIdInspector().getKey(vertexId);
        byRow.computeIfAbsent(row, key -> new ArrayList<>()).add(dual ? lateWrites.watch(row, marker) : marker);
    }

    private Marker markerOf(InternalRelation relation) {
        StaticBuffer column =
                tx.getEdgeSerializer().writeRelation(relation, 0, tx).getColumn();
        Object inVertexId = relation.isEdge() ? relation.getVertex(1).id() : null;
        return Marker.ofRelation(relation.longId(), inVertexId, column, relation.isRemoved());
    }

    /** Whether the relation's own events could leave its document behind. */
    private boolean eventsAreAmbiguous(InternalRelation relation) {
        InternalRelationType type = (InternalRelationType) relation.getType();
        boolean sorted = type.getSortKey().length > 0;
        if (relation.isRemoved()) {
            // A constrained relation's column lacks its id, and a sort key's tombstone may be a move.
            return sorted || type.multiplicity().isConstrained();
        }
        // It lost its last indexed key, so its removal will leave no marker, and may come before the worker's visit.
        return sorted && modeOf(relation) == IndexMode.OFF;
    }

    /** DUAL if any index that holds the relation is dual, else CDC_ONLY if any is managed. */
    private IndexMode modeOf(InternalRelation relation) {
        IndexMode found = IndexMode.OFF;
        for (PropertyKey key : relation.getPropertyKeysDirect()) {
            for (IndexType index : ((InternalRelationType) key).getKeyIndexes()) {
                IndexMode mode = policy.modeOf(index);
                if (mode != IndexMode.OFF
                        && found != IndexMode.DUAL
                        && IndexRecordUtil.indexAppliesTo(index, relation)) {
                    found = mode;
                }
            }
        }
        return found;
    }

    private boolean isInDualVertexIndex(InternalRelation relation) {
        if (relation.isProperty() && policy.hasDualIndex()) {
            for (IndexType index : ((InternalRelationType) relation.getType()).getKeyIndexes()) {
                if (index.getElement() == ElementCategory.VERTEX && policy.modeOf(index) == IndexMode.DUAL) {
                    return true;
                }
            }
        }
        return false;
    }
}
