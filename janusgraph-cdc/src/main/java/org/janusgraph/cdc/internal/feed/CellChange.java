package org.janusgraph.cdc.internal.feed;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.hash.Hasher;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.internal.change.Columns;
import org.janusgraph.cdc.internal.schema.StoredType;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.graphdb.relations.RelationCache;
import org.jspecify.annotations.Nullable;

/** One cell that was set or deleted, and as much of its relation as the record tells. */
final class CellChange {
    /** Takes the place of a tombstone's value, so that the parser gets as far as the column goes. */
    private static final byte[] ANY_RELATION_ID = {(byte) 0x81};

    final CellEvent event;
    final Object vertexId;
    final StaticBuffer column;
    final byte @Nullable [] value;

    CellChange(CellEvent event, Object vertexId, StaticBuffer column) {
        this.event = event;
        this.vertexId = vertexId;
        this.column = column;
        this.value = event.value();
    }

    boolean isDeletion() {
        return value == null;
    }

    Entry entry() {
        return StaticArrayEntry.of(column, StaticArrayBuffer.of(value == null ? ANY_RELATION_ID : value));
    }

    /** A property's value or an edge's in-vertex. Null if a deletion does not tell it. */
    @Nullable
    Object other(StoredType type, TypeCatalog types) {
        boolean inColumn = !type.multiplicity().isUnique(Direction.OUT)
                && (type.isEdgeLabel() || type.multiplicity().isConstrained());
        return inColumn ? otherOf(type, types.parseHeader(entry())) : null;
    }

    static Object otherOf(StoredType type, RelationCache relation) {
        return type.isEdgeLabel() ? relation.getOtherVertexId() : relation.getValue();
    }

    /** The start of the event's id. A sort key stays out of it, since an id would let a secret one be guessed. */
    Hasher identity(@Nullable StoredType type) {
        Hasher identity = Envelope.newIdentity().putBytes(event.row()).putBoolean(isDeletion());
        return type != null && type.isSorted() && !type.multiplicity().isConstrained()
                ? identity.putLong(Columns.relationIdAtEnd(column))
                : identity.putBytes(column.asByteBuffer());
    }

    /** Writes the members that every mutation has. */
    void begin(JsonGenerator out, String kind, Object uid) throws IOException {
        out.writeStringField("operation", isDeletion() ? "del" : "set");
        out.writeStringField("kind", kind);
        Envelope.writeId(out, "uid", "uid_type", uid);
        if (event.expiresAtMicros() > 0) {
            out.writeStringField(
                    "expires_at",
                    Instant.EPOCH
                            .plus(event.expiresAtMicros(), ChronoUnit.MICROS)
                            .toString());
        }
    }
}
