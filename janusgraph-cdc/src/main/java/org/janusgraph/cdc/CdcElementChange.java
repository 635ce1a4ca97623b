package org.janusgraph.cdc;

import com.google.common.base.Preconditions;
import org.janusgraph.graphdb.relations.RelationIdentifier;

/** Names a vertex, edge or vertex property whose documents may be out of date. It may have been removed. */
public final class CdcElementChange {
    private final Object id;

    private CdcElementChange(Object id) {
        this.id = id;
    }

    /** @param id what the element's {@code id()} returns, that id printed, or an Integer of the same value */
    public static CdcElementChange of(Object id) {
        Preconditions.checkArgument(
                id instanceof Long || id instanceof Integer || id instanceof String || id instanceof RelationIdentifier,
                "Not the id of a JanusGraph element: %s",
                id);
        return new CdcElementChange(id);
    }

    public Object id() {
        return id;
    }

    @Override
    public String toString() {
        return id.toString();
    }
}
