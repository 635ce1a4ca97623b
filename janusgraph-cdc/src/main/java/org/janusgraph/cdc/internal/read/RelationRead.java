package org.janusgraph.cdc.internal.read;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.Columns;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.config.SizeLimit;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.StoredType;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.indexing.IndexEntry;
import org.janusgraph.graphdb.database.serialize.Serializer;
import org.janusgraph.graphdb.relations.RelationCache;
import org.jspecify.annotations.Nullable;

/** An edge's or vertex property's one cell. Its slot may hold another relation by now. */
final class RelationRead extends ElementRead {
    /** Null if the graph no longer has it. Then the relation is gone too. */
    final @Nullable StoredType type;

    private final boolean locatable;
    private @Nullable Cell found;

    RelationRead(Change change, TypeCatalog types, Serializer serializer) {
        super(change, types);
        type = types.find(change.element().typeId());
        if (type == null) {
            locatable = true;
        } else if (!change.needsSearch()) {
            columns = change.columns();
            locatable = true;
        } else {
            StaticBuffer only = Columns.of(change.element(), type, serializer);
            columns = only == null ? change.columns() : List.of(only);
            locatable = only != null;
        }
    }

    /** Whether it takes a look at all of the type's cells in the row to be sure. */
    boolean needsSearch() {
        return found == null && !locatable;
    }

    @Override
    void accept(Cell cell) {
        RelationCache relation = types.parseIdentity(cell.entry());
        Element element = change.element();
        if (relation.relationId == element.relationId()
                && (requireNonNull(type).isPropertyKey()
                        || relation.getOtherVertexId().equals(element.inVertexId()))) {
            reset();
            found = cell;
            if (!admit(cell)) {
                fail(SizeLimit.exceeded());
            }
        }
    }

    @Override
    @Nullable
    Document build(ManagedIndex index) {
        if (found == null) {
            return change.isCertain(index) ? Document.NONE : null;
        }
        RelationCache relation = types.parse(found.entry());
        List<IndexEntry> entries = new ArrayList<>();
        for (ManagedIndex.Field field : index.fields()) {
            Object value = relation.get(field.key().longId());
            if (value != null) {
                entries.add(new IndexEntry(field.name(), value));
            }
        }
        return entries.isEmpty() ? Document.NO_VALUES : new Document(entries, List.of(found));
    }
}
