package org.janusgraph.cdc.internal.change;

import java.util.Objects;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.graphdb.relations.RelationIdentifier;
import org.jspecify.annotations.Nullable;

/** A vertex, edge or vertex property, by identity. It need not exist. */
public final class Element {
    private final GraphIds ids;
    private final StaticBuffer row;
    private final Object vertexId;
    private final long typeId;
    private final long relationId;
    private final @Nullable Object inVertexId;

    private Element(GraphIds ids, Object vertexId, long typeId, long relationId, @Nullable Object inVertexId) {
        this.ids = ids;
        this.row = ids.getKey(vertexId);
        this.vertexId = vertexId;
        this.typeId = typeId;
        this.relationId = relationId;
        this.inVertexId = inVertexId;
    }

    /** A partitioned vertex has its properties, and its document, under its canonical id. */
    static Element vertex(GraphIds ids, Object id) {
        Object canonical = ids.isPartitionedVertex(id) ? (Object) ids.getCanonicalVertexId((Long) id) : id;
        return new Element(ids, canonical, 0, 0, null);
    }

    static Element relation(
            GraphIds ids, Object outVertexId, long typeId, long relationId, @Nullable Object inVertexId) {
        return new Element(ids, outVertexId, typeId, relationId, inVertexId);
    }

    /** @param id what the element's {@code id()} returns */
    public static Element of(GraphIds ids, Object id) {
        if (id instanceof RelationIdentifier) {
            RelationIdentifier relation = (RelationIdentifier) id;
            Object in = ids.isEdgeLabelId(relation.getTypeId()) ? relation.getInVertexId() : null;
            return relation(ids, relation.getOutVertexId(), relation.getTypeId(), relation.getRelationId(), in);
        }
        return vertex(ids, id instanceof Number ? (Object) ((Number) id).longValue() : id);
    }

    public static Element ofDocument(GraphIds ids, String documentId) {
        return UnreadableException.whileParsing("document id", () -> of(ids, GraphIds.parseDocumentId(documentId)));
    }

    /** The row that holds the element; for an edge, its out-vertex's. */
    public StaticBuffer row() {
        return row;
    }

    public boolean isVertex() {
        return typeId == 0;
    }

    /** A relation's label or key. */
    public long typeId() {
        return typeId;
    }

    public long relationId() {
        return relationId;
    }

    public @Nullable Object inVertexId() {
        return inVertexId;
    }

    /** What the element's {@code id()} returns. */
    public Object id() {
        return isVertex() ? vertexId : new RelationIdentifier(vertexId, typeId, relationId, inVertexId);
    }

    public String documentId() {
        return ids.documentId(id());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Element)) {
            return false;
        }
        Element that = (Element) other;
        return relationId == that.relationId
                && typeId == that.typeId
                && vertexId.equals(that.vertexId)
                && Objects.equals(inVertexId, that.inVertexId);
    }

    @Override
    public int hashCode() {
        // Ids end in padding and partition bits, which would crowd a hash table's buckets.
        return Long.hashCode((vertexId.hashCode() + relationId) * 0x9E3779B97F4A7C15L);
    }

    @Override
    public String toString() {
        return isVertex() ? vertexId.toString() : documentId();
    }
}
