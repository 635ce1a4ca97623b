package org.janusgraph.cdc.internal.schema;

import org.apache.tinkerpop.gremlin.structure.Direction;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.Multiplicity;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.schema.ConsistencyModifier;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.util.BufferUtil;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.janusgraph.graphdb.internal.Order;
import org.janusgraph.graphdb.types.TypeDefinitionCategory;
import org.janusgraph.graphdb.types.system.EmptyRelationType;

/** A property key or edge label, with what decides how its cells are laid out. None of that can change. */
@SuppressWarnings({"unchecked", "rawtypes"}) // JanusGraph's EmptyVertex implements its interfaces with raw types.
public final class StoredType extends EmptyRelationType implements PropertyKey {
    private final long id;
    private final String name;
    private final Multiplicity multiplicity;
    private final long[] sortKey;
    private final Order sortOrder;
    private final long[] signature;
    private final Class<?> dataType;
    private final StaticBuffer header;
    private final boolean invisible;

    StoredType(SchemaRow row) {
        id = row.id;
        name = row.name;
        multiplicity = row.definition.getValue(TypeDefinitionCategory.MULTIPLICITY, Multiplicity.class);
        sortKey = row.definition.getValue(TypeDefinitionCategory.SORT_KEY, long[].class);
        sortOrder = row.definition.getValue(TypeDefinitionCategory.SORT_ORDER, Order.class);
        signature = row.definition.getValue(TypeDefinitionCategory.SIGNATURE, long[].class);
        dataType = (Class<?>) row.definition.getOrDefault(TypeDefinitionCategory.DATATYPE, Void.class);
        invisible = row.definition.getValue(TypeDefinitionCategory.INVISIBLE, Boolean.class);
        header = IDHandler.getRelationType(
                id, isEdgeLabel() ? IDHandler.DirectionID.EDGE_OUT_DIR : IDHandler.DirectionID.PROPERTY_DIR, false);
    }

    /** How every outgoing column of this type begins. */
    public StaticBuffer header() {
        return header;
    }

    /** All outgoing columns of this type. */
    public SliceQuery columns() {
        return new SliceQuery(header, BufferUtil.nextBiggerBuffer(header));
    }

    /** Whether an update can move a relation to another column. */
    public boolean isSorted() {
        return sortKey.length > 0;
    }

    @Override
    public long longId() {
        return id;
    }

    @Override
    public Object id() {
        return id;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Multiplicity multiplicity() {
        return multiplicity;
    }

    @Override
    public Cardinality cardinality() {
        return multiplicity.getCardinality();
    }

    @Override
    public long[] getSortKey() {
        return sortKey;
    }

    @Override
    public Order getSortOrder() {
        return sortOrder;
    }

    @Override
    public long[] getSignature() {
        return signature;
    }

    @Override
    public Class<?> dataType() {
        return dataType;
    }

    @Override
    public boolean isPropertyKey() {
        return !isEdgeLabel();
    }

    @Override
    public boolean isEdgeLabel() {
        return IDManager.VertexIDType.EdgeLabel.is(id);
    }

    @Override
    public boolean isInvisibleType() {
        return invisible;
    }

    @Override
    public ConsistencyModifier getConsistencyModifier() {
        throw new UnsupportedOperationException("Not needed to read a cell");
    }

    @Override
    public boolean isUnidirected(Direction direction) {
        throw new UnsupportedOperationException("Not needed to read a cell");
    }
}
