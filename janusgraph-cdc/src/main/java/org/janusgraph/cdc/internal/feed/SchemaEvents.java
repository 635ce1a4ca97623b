package org.janusgraph.cdc.internal.feed;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Optional;
import org.janusgraph.cdc.feed.FeedEvent;
import org.janusgraph.cdc.internal.schema.StoredType;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.janusgraph.graphdb.internal.JanusGraphSchemaCategory;
import org.jspecify.annotations.Nullable;

/** The event for a key, label or index that has been given a name: when it is made, and when it is renamed. */
final class SchemaEvents {
    private final TypeCatalog types;
    private final FeedFilter filter;
    private final Envelope envelope;

    SchemaEvents(TypeCatalog types, FeedFilter filter, Envelope envelope) {
        this.types = types;
        this.filter = filter;
        this.envelope = envelope;
    }

    @Nullable
    FeedEvent named(CellChange cell) {
        long id = (Long) cell.vertexId;
        if (cell.isDeletion() || filter.isSecret(id)) {
            return null;
        }
        String name = JanusGraphSchemaCategory.getName(
                (String) types.parseHeader(cell.entry()).getValue());
        String kind = kindOf(id);
        Optional<StoredType> type =
                kind.equals("key") || kind.equals("edge_label") ? definitionOf(id) : Optional.empty();
        return envelope.wrap("schema", cell.event.writeTime(), cell.identity(null), id, out -> {
            cell.begin(out, kind, id);
            out.writeStringField("attr", name);
            if (type.isPresent()) {
                writeShape(out, type.get());
                if (type.get().isPropertyKey()) {
                    out.writeStringField(
                            "value_type", ValueJson.typeName(type.get().dataType()));
                }
            }
        });
    }

    private String kindOf(long id) {
        if (IDManager.VertexIDType.VertexLabel.is(id)) {
            return "vertex_label";
        } else if (!IDManager.VertexIDType.RelationType.is(id)) {
            return "index";
        } else if (definitionOf(id).filter(StoredType::isInvisibleType).isPresent()) {
            return "relation_index";
        }
        return IDManager.VertexIDType.EdgeLabel.is(id) ? "edge_label" : "key";
    }

    /** A schema commit is not atomic, so the rest of the row may never have come. */
    private Optional<StoredType> definitionOf(long id) {
        return Optional.ofNullable(types.find(id));
    }

    static void writeShape(JsonGenerator out, StoredType type) throws IOException {
        if (type.isEdgeLabel()) {
            out.writeStringField("multiplicity", type.multiplicity().name());
        } else {
            out.writeStringField("cardinality", type.cardinality().name());
        }
    }
}
