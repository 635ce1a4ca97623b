package org.janusgraph.cdc.internal.change;

import com.google.common.base.Preconditions;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.schema.StoredType;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.cdc.patch.core.Marker;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.janusgraph.graphdb.relations.RelationCache;
import org.janusgraph.util.IDUtils;

/** Tells which edge or vertex property a cell or a marker is about. */
public final class Relations {
    private final GraphIds ids;
    private final TypeCatalog types;

    public Relations(GraphIds ids, TypeCatalog types) {
        this.ids = ids;
        this.types = types;
    }

    /** @param cell it needs its value only if the type's multiplicity is constrained, since the id is kept there then */
    public Element inCell(Object vertexId, StoredType type, Entry cell) {
        return UnreadableException.whileParsing("cell", () -> {
            if (type.isPropertyKey() && !type.multiplicity().isConstrained()) {
                return checked(Element.relation(
                        ids, vertexId, type.longId(), Columns.relationIdAtEnd(cell.getColumn()), null));
            }
            RelationCache relation = types.parseIdentity(cell);
            Object inVertexId = type.isEdgeLabel() ? relation.getOtherVertexId() : null;
            return checked(Element.relation(ids, vertexId, type.longId(), relation.relationId, inVertexId));
        });
    }

    Element inMarker(Object vertexId, long typeId, Marker marker) {
        return UnreadableException.whileParsing(
                "marker",
                () -> checked(Element.relation(ids, vertexId, typeId, marker.relationId(), marker.inVertexId())));
    }

    /** Bytes that parse can still give an id that no document can have. */
    private static Element checked(Element relation) {
        Object in = relation.inVertexId();
        if (in != null) {
            IDUtils.checkId(in);
        }
        Preconditions.checkArgument(
                relation.relationId() > 0 && (in != null) == IDManager.VertexIDType.EdgeLabel.is(relation.typeId()),
                "not a relation");
        return relation;
    }
}
