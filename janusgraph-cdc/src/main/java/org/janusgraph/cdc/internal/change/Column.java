package org.janusgraph.cdc.internal.change;

import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.patch.core.Marker;
import org.janusgraph.cdc.patch.core.Signal;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.BufferUtil;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.types.system.BaseKey;
import org.jspecify.annotations.Nullable;

/** What a column of the edgestore is for, as far as its own bytes tell. */
public final class Column {
    /** User relations begin here. Below are JanusGraph's own cells, and from 0x80 the copies for vertex-centric indexes. */
    private static final int FIRST_USER_BYTE = 0x40;

    private static final StaticBuffer SCHEMA_NAME =
            IDHandler.getRelationType(BaseKey.SchemaName.longId(), IDHandler.DirectionID.PROPERTY_DIR, true);

    /** The kinds of column. */
    public enum Kind {
        PROPERTY,
        OUT_EDGE,
        /** The second copy of an edge, in the row of its in-vertex. */
        IN_EDGE,
        EXISTENCE,
        LABEL,
        SCHEMA_NAME,
        MARKER,
        HEARTBEAT,
        LOSS,
        OVERSIZED_WRITE,
        /** No column at all: a whole row, or a range of it, was deleted. */
        NONE,
        OTHER
    }

    private final StaticBuffer bytes;
    private final Kind kind;
    private final long typeId;

    private Column(StaticBuffer bytes, Kind kind, long typeId) {
        this.bytes = bytes;
        this.kind = kind;
        this.typeId = typeId;
    }

    public static Column of(byte @Nullable [] bytes) {
        return bytes == null ? new Column(BufferUtil.emptyBuffer(), Kind.NONE, 0) : of(StaticArrayBuffer.of(bytes));
    }

    /** @throws UnreadableException if no graph has such a column */
    public static Column of(StaticBuffer bytes) {
        if (bytes.length() == 0) {
            throw new UnreadableException("the record has an empty column");
        }
        if (bytes.getByte(0) < FIRST_USER_BYTE) {
            return new Column(bytes, systemKindOf(bytes), 0);
        }
        IDHandler.RelationTypeParse header =
                UnreadableException.whileParsing("column", () -> IDHandler.readRelationType(bytes.asReadBuffer()));
        Kind kind = header.dirID == IDHandler.DirectionID.PROPERTY_DIR
                ? Kind.PROPERTY
                : header.dirID == IDHandler.DirectionID.EDGE_OUT_DIR ? Kind.OUT_EDGE : Kind.IN_EDGE;
        return new Column(bytes, kind, header.typeId);
    }

    private static Kind systemKindOf(StaticBuffer column) {
        if (Marker.isMarker(column)) {
            byte[] bytes = column.as(StaticBuffer.ARRAY_FACTORY);
            return Signal.HEARTBEAT.isIn(bytes)
                    ? Kind.HEARTBEAT
                    : Signal.LOSS.isIn(bytes)
                            ? Kind.LOSS
                            : Signal.OVERSIZED.isIn(bytes) ? Kind.OVERSIZED_WRITE : Kind.MARKER;
        }
        return column.equals(Columns.EXISTENCE)
                ? Kind.EXISTENCE
                : column.equals(Columns.LABEL)
                        ? Kind.LABEL
                        : column.equals(SCHEMA_NAME) ? Kind.SCHEMA_NAME : Kind.OTHER;
    }

    public Kind kind() {
        return kind;
    }

    public StaticBuffer bytes() {
        return bytes;
    }

    /** A property's key or an edge's label. */
    public long typeId() {
        return typeId;
    }

    /** Whether it is the cell that a property's or an edge's document is made of. */
    public boolean holdsRelation() {
        return kind == Kind.PROPERTY || kind == Kind.OUT_EDGE;
    }

    public String lossReason() {
        return Signal.text(bytes.as(StaticBuffer.ARRAY_FACTORY));
    }

    /** The column of the write that an {@link Kind#OVERSIZED_WRITE} stands in for. */
    public Column original() {
        return of(Signal.content(bytes.as(StaticBuffer.ARRAY_FACTORY)));
    }
}
