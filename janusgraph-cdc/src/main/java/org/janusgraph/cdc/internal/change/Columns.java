package org.janusgraph.cdc.internal.change;

import static java.util.Objects.requireNonNull;

import org.apache.tinkerpop.gremlin.structure.Direction;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.schema.StoredType;
import org.janusgraph.diskstorage.ReadBuffer;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.database.idhandling.VariableLong;
import org.janusgraph.graphdb.database.serialize.DataOutput;
import org.janusgraph.graphdb.database.serialize.Serializer;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.janusgraph.graphdb.types.system.BaseKey;
import org.janusgraph.graphdb.types.system.BaseLabel;
import org.janusgraph.util.IDUtils;
import org.jspecify.annotations.Nullable;

/** Where JanusGraph keeps things in a row. */
public final class Columns {
    public static final StaticBuffer EXISTENCE =
            IDHandler.getRelationType(BaseKey.VertexExists.longId(), IDHandler.DirectionID.PROPERTY_DIR, true);
    public static final StaticBuffer LABEL =
            IDHandler.getRelationType(BaseLabel.VertexLabelEdge.longId(), IDHandler.DirectionID.EDGE_OUT_DIR, true);

    private Columns() {}

    /** For a LIST property or a MULTI edge. JanusGraph's parser would read the value too, which a tombstone lacks. */
    public static long relationIdAtEnd(StaticBuffer column) {
        ReadBuffer in = column.asReadBuffer();
        in.movePositionTo(column.length());
        return VariableLong.readPositiveBackward(in);
    }

    public static Object vertexId(IDManager ids, byte[] row) {
        return UnreadableException.whileParsing("row key", () -> {
            Object id = ids.getKeyID(StaticArrayBuffer.of(row));
            IDUtils.checkId(id);
            return id;
        });
    }

    /** The relation's column, or null if that depends on a value: a sort key's, or a SET property's own. */
    public static @Nullable StaticBuffer of(Element relation, StoredType type, Serializer serializer) {
        if (type.multiplicity().isUnique(Direction.OUT)) {
            return type.header();
        }
        if (type.isSorted() || (type.isPropertyKey() && type.multiplicity().isConstrained())) {
            return null;
        }
        DataOutput column = serializer.getDataOutput(32);
        column.putBytes(type.header());
        if (type.isEdgeLabel()) {
            IDHandler.writeVertexId(column, requireNonNull(relation.inVertexId()), false);
        }
        if (!type.multiplicity().isConstrained()) {
            VariableLong.writePositiveBackward(column, relation.relationId());
        }
        return column.getStaticBuffer();
    }
}
