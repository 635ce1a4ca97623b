package org.janusgraph.cdc.internal.feed;

import com.carrotsearch.hppc.cursors.LongObjectCursor;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.feed.FeedEvent;
import org.janusgraph.cdc.internal.change.Columns;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.change.Relations;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.schema.SchemaNames;
import org.janusgraph.cdc.internal.schema.StoredType;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.graphdb.relations.RelationCache;
import org.jspecify.annotations.Nullable;

/** The events for vertices, their properties and their edges. Each returns null for what the filter holds back. */
final class MutationEvents {
    private final GraphIds ids;
    private final TypeCatalog types;
    private final Relations relations;
    private final SchemaNames names;
    private final FeedFilter filter;
    private final Envelope envelope;
    private final ValueJson values;

    MutationEvents(StoredGraph graph, TypeCatalog types, SchemaNames names, FeedFilter filter, Envelope envelope) {
        this.ids = graph.ids();
        this.types = types;
        this.relations = new Relations(ids, types);
        this.names = names;
        this.filter = filter;
        this.envelope = envelope;
        this.values = new ValueJson(graph.serializer());
    }

    /** The existence cell, or the label's. */
    @Nullable
    FeedEvent vertex(CellChange cell, Element vertex, @Nullable Long label) {
        return wrap(cell, null, "vertex", vertex, label, out -> {
            if (label != null && cell.column.equals(Columns.LABEL)) {
                out.writeStringField("attr", T.label.getAccessor());
                values.writeFields(out, labelName(label));
            }
        });
    }

    @Nullable
    FeedEvent property(CellChange cell, StoredType key, Element vertex, @Nullable Long label) {
        return !filter.passesKey(key.longId())
                ? null
                : wrap(cell, key, "property", vertex, label, out -> relation(out, cell, key));
    }

    @Nullable
    FeedEvent edge(CellChange cell, StoredType label, Element outVertex) {
        return wrap(cell, label, "edge", outVertex, label.longId(), out -> relation(out, cell, label));
    }

    private @Nullable FeedEvent wrap(
            CellChange cell,
            @Nullable StoredType type,
            String kind,
            Element vertex,
            @Nullable Long label,
            Envelope.Body rest) {
        if (label != null && !filter.passesLabel(label)) {
            return null;
        }
        return envelope.wrap("mutation", cell.event.writeTime(), cell.identity(type), vertex.id(), out -> {
            cell.begin(out, kind, vertex.id());
            if (label != null) {
                out.writeStringField("label", labelName(label));
            }
            rest.write(out);
        });
    }

    private String labelName(long id) {
        return id == FeedFilter.DEFAULT_LABEL ? Vertex.DEFAULT_LABEL : names.of(id);
    }

    private void relation(JsonGenerator out, CellChange cell, StoredType type) throws IOException {
        RelationCache whole = cell.isDeletion() ? null : types.parse(cell.entry());
        Object other = whole == null ? cell.other(type, types) : CellChange.otherOf(type, whole);
        out.writeStringField("attr", names.of(type.longId()));
        if (other != null && type.isEdgeLabel()) {
            Envelope.writeId(
                    out, "value", "value_uid_type", Element.of(ids, other).id());
            out.writeStringField("value_type", "uid");
        } else if (other != null) {
            values.writeFields(out, other);
        }
        SchemaEvents.writeShape(out, type);
        if (whole != null || !type.multiplicity().isConstrained()) {
            out.writeStringField(
                    "relation_id",
                    relations.inCell(cell.vertexId, type, cell.entry()).documentId());
        }
        if (whole != null && whole.hasProperties()) {
            out.writeObjectFieldStart("properties");
            for (LongObjectCursor<Object> property : whole) {
                if (filter.passesKey(property.key)) {
                    values.writeObject(out, names.of(property.key), property.value);
                }
            }
            out.writeEndObject();
        }
    }
}
