package org.janusgraph.cdc.internal.change;

import java.util.Set;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.schema.IndexCatalog;
import org.janusgraph.cdc.internal.schema.StoredType;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.cdc.patch.core.Marker;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;

/** Names the elements that an event touches. Most events are dropped here, on their column's first bytes. */
public final class ChangeClassifier {
    private final GraphIds ids;
    private final TypeCatalog types;
    private final Relations relations;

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
        this.relations = new Relations(ids, types);
    }

    /** @throws UnreadableException if the event is not a cell of this graph */
    public void classify(CellEvent event, IndexCatalog catalog, Sink sink) {
        Column column = Column.of(event.column());
        switch (column.kind()) {
            case PROPERTY:
            case OUT_EDGE:
                relationChanged(event, column, catalog, sink);
                break;
            case EXISTENCE:
            case LABEL:
                if (!catalog.vertexIndexes().isEmpty() && !ids.isSchemaVertexId(vertexId(event))) {
                    sink.changed(Change.ofExistence(vertex(vertexId(event))), 0);
                }
                break;
            case MARKER:
                marked(
                        event,
                        UnreadableException.whileParsing("marker", () -> Marker.parse(column.bytes())),
                        catalog,
                        sink);
                break;
            case OVERSIZED_WRITE:
                oversized(event, column, catalog, sink);
                break;
            case LOSS:
                sink.lost(column.lossReason());
                break;
            case NONE:
                rowDeleted(event, catalog, sink);
                break;
            default:
                break;
        }
    }

    /** The event has only the start of the value. That names any relation but a SINGLE property. */
    private void oversized(CellEvent event, Column column, IndexCatalog catalog, Sink sink) {
        try {
            if (column.original().holdsRelation()) {
                relationChanged(event, column.original(), catalog, sink);
            }
        } catch (UnreadableException e) {
            sink.lost("a property of vertex " + vertexId(event) + " is too large for a Kafka record");
        }
    }

    private void relationChanged(CellEvent event, Column column, IndexCatalog catalog, Sink sink) {
        Set<Long> vertexIndexes = catalog.vertexIndexesOn(column.typeId());
        if (!vertexIndexes.isEmpty()) {
            sink.changed(Change.ofFields(vertex(vertexId(event)), vertexIndexes), 0);
        }
        if (catalog.relationIndexes(column.typeId()).isEmpty()) {
            return;
        }
        StoredType type = types.get(column.typeId());
        byte[] value = type.multiplicity().isConstrained() || type.isSorted() ? event.value() : new byte[0];
        // For those types a tombstone does not tell who was removed, or whether it only moved. Its marker does.
        if (value != null) {
            Element relation = relations.inCell(
                    vertexId(event), type, StaticArrayEntry.of(column.bytes(), StaticArrayBuffer.of(value)));
            sink.changed(Change.ofRelation(relation, column.bytes(), !type.isSorted()), 0);
        }
    }

    private void marked(CellEvent event, Marker marker, IndexCatalog catalog, Sink sink) {
        StaticBuffer column = marker.column();
        if (column == null) {
            sink.changed(Change.of(vertex(vertexId(event))), marker.delaySeconds());
            return;
        }
        long typeId = Column.of(column).typeId();
        if (catalog.relationIndexes(typeId).isEmpty()) {
            return;
        }
        Element relation = relations.inMarker(vertexId(event), typeId, marker);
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

    private Element vertex(Object id) {
        return UnreadableException.whileParsing("row key", () -> Element.vertex(ids, id));
    }

    private Object vertexId(CellEvent event) {
        return Columns.vertexId(ids, event.row());
    }
}
