package org.janusgraph.cdc.change;

import com.google.common.base.Preconditions;
import java.util.Set;
import org.janusgraph.cdc.common.Signal;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.GraphIds;
import org.janusgraph.cdc.patch.core.Marker;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.janusgraph.cdc.schema.StoredType;
import org.janusgraph.cdc.schema.TypeCatalog;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.janusgraph.graphdb.relations.RelationCache;
import org.janusgraph.util.IDUtils;

/** Names the elements that an event touches. Most events are dropped here, on their column's first bytes. */
public final class ChangeClassifier {
    private final GraphIds ids;
    private final TypeCatalog types;

    /** Receives what the events mean. */
    public interface Sink {
        /** @param delaySeconds how long after the event the element's read may start at the earliest */
        void changed(Change change, int delaySeconds);

        /** Documents are out of date, and nothing says which. */
        void lost(String reason);
    }

    public ChangeClassifier(GraphIds ids, TypeCatalog types) {
        this.ids = ids;
        this.types = types;
    }

    /** @throws UnreadableException if the event is not a cell of this graph */
    public void classify(CellEvent event, IndexCatalog catalog, Sink sink) {
        byte[] bytes = event.column();
        if (bytes == null) {
            rowDeleted(event, catalog, sink);
            return;
        }
        if (bytes.length == 0) {
            throw new UnreadableException("the record has an empty column");
        }
        StaticBuffer column = StaticArrayBuffer.of(bytes);
        if (Columns.isUserRelation(bytes)) {
            relationChanged(event, column, catalog, sink);
        } else if (Signal.LOSS.isIn(bytes)) {
            sink.lost(Signal.text(bytes));
        } else if (Signal.OVERSIZED.isIn(bytes)) {
            oversized(event, Signal.content(bytes), catalog, sink);
        } else if (Marker.isMarker(column) && !Signal.HEARTBEAT.isIn(bytes)) {
            marked(event, UnreadableException.whileParsing("marker", () -> Marker.parse(column)), catalog, sink);
        } else if ((column.equals(Columns.EXISTENCE) || column.equals(Columns.LABEL))
                && !catalog.vertexIndexes().isEmpty()) {
            Object vertexId = vertexId(event);
            if (!ids.isSchemaVertexId(vertexId)) {
                sink.changed(Change.ofExistence(vertex(vertexId)), 0);
            }
        }
    }

    /** The event has only the start of the value. That names any relation but a SINGLE property. */
    private void oversized(CellEvent event, byte[] column, IndexCatalog catalog, Sink sink) {
        try {
            if (column.length > 0 && Columns.isUserRelation(column)) {
                relationChanged(event, StaticArrayBuffer.of(column), catalog, sink);
            }
        } catch (UnreadableException e) {
            sink.lost("a property of vertex " + vertexId(event) + " is too large for a Kafka record");
        }
    }

    private void relationChanged(CellEvent event, StaticBuffer column, IndexCatalog catalog, Sink sink) {
        IDHandler.RelationTypeParse header = Columns.header(column);
        if (header.dirID == IDHandler.DirectionID.EDGE_IN_DIR) {
            return;
        }
        Set<Long> vertexIndexes = catalog.vertexIndexesOn(header.typeId);
        if (!vertexIndexes.isEmpty()) {
            sink.changed(Change.ofFields(vertex(vertexId(event)), vertexIndexes), 0);
        }
        if (catalog.relationIndexes(header.typeId).isEmpty()) {
            return;
        }
        StoredType type = types.get(header.typeId);
        if (!type.multiplicity().isConstrained() && !type.isSorted()) {
            sink.changed(Change.ofRelation(identify(event, type, column, new byte[0]), column, true), 0);
            return;
        }
        byte[] value = event.value();
        // This kind's tombstone does not tell who was removed, or whether it only moved. Its marker does.
        if (value != null) {
            sink.changed(Change.ofRelation(identify(event, type, column, value), column, !type.isSorted()), 0);
        }
    }

    private Element identify(CellEvent event, StoredType type, StaticBuffer column, byte[] value) {
        return UnreadableException.whileParsing("cell", () -> {
            if (type.isPropertyKey() && !type.multiplicity().isConstrained()) {
                return checked(
                        Element.relation(ids, vertexId(event), type.longId(), Columns.relationIdAtEnd(column), null));
            }
            RelationCache relation = types.parseIdentity(StaticArrayEntry.of(column, StaticArrayBuffer.of(value)));
            Object inVertexId = type.isEdgeLabel() ? relation.getOtherVertexId() : null;
            return checked(Element.relation(ids, vertexId(event), type.longId(), relation.relationId, inVertexId));
        });
    }

    private void marked(CellEvent event, Marker marker, IndexCatalog catalog, Sink sink) {
        StaticBuffer column = marker.column();
        if (column == null) {
            sink.changed(Change.of(vertex(vertexId(event))), marker.delaySeconds());
            return;
        }
        long typeId = Columns.header(column).typeId;
        if (catalog.relationIndexes(typeId).isEmpty()) {
            return;
        }
        Element relation = UnreadableException.whileParsing(
                "marker",
                () -> checked(
                        Element.relation(ids, vertexId(event), typeId, marker.relationId(), marker.inVertexId())));
        StoredType type = types.get(typeId);
        Change change = Change.ofRelation(relation, column, true);
        if (marker.isColumnCut() || (!marker.isRemoval() && type.isSorted())) {
            change.distrust();
        }
        sink.changed(change, marker.delaySeconds());
    }

    /** JanusGraph never deletes a row or a range, but a person at cqlsh can. */
    private void rowDeleted(CellEvent event, IndexCatalog catalog, Sink sink) {
        Object vertexId = vertexId(event);
        if (ids.isSchemaVertexId(vertexId)) {
            return;
        }
        sink.changed(Change.of(vertex(vertexId)), 0);
        if (catalog.indexes().size() > catalog.vertexIndexes().size()) {
            sink.lost(
                    "the row of vertex " + vertexId + " was deleted outside JanusGraph, with its edges and properties");
        }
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

    private Element vertex(Object id) {
        return UnreadableException.whileParsing("row key", () -> Element.vertex(ids, id));
    }

    private Object vertexId(CellEvent event) {
        return Columns.vertexId(ids, event.row());
    }
}
