package org.janusgraph.cdc.internal.schema;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.patch.core.CompressedText;
import org.janusgraph.core.RelationType;
import org.janusgraph.core.VertexLabel;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.graphdb.database.EdgeSerializer;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.janusgraph.graphdb.relations.RelationCache;
import org.janusgraph.graphdb.types.TypeDefinitionCategory;
import org.janusgraph.graphdb.types.TypeInspector;
import org.janusgraph.graphdb.types.system.SystemTypeManager;
import org.jspecify.annotations.Nullable;

/** Keys and labels by id, each read once, and JanusGraph's cell parser over them. */
public final class TypeCatalog implements TypeInspector {
    /** Only text of over 16,000 characters is compressed, and gzip makes no less than this of it. */
    private static final int MIN_COMPRESSED_BYTES = 48;

    private final StoredGraph graph;
    private final EdgeSerializer parser;
    /** Replaced rather than cleared, so that a read which began before cannot add to it. */
    private volatile Map<Long, StoredType> types = new ConcurrentHashMap<>();

    public TypeCatalog(StoredGraph graph) {
        this.graph = graph;
        this.parser = new EdgeSerializer(graph.serializer());
    }

    public StoredType get(long typeId) {
        Map<Long, StoredType> known = types;
        StoredType type = known.get(typeId);
        if (type == null) {
            List<Entry> entries = SchemaRow.read(graph, List.of(typeId)).get(typeId);
            SchemaRow row = new SchemaRow(typeId, entries == null ? List.of() : entries, this);
            Set<TypeDefinitionCategory> whole = graph.ids().isEdgeLabelId(typeId)
                    ? TypeDefinitionCategory.EDGELABEL_DEFINITION_CATEGORIES
                    : TypeDefinitionCategory.PROPERTYKEY_DEFINITION_CATEGORIES;
            if (!row.definition.keySet().containsAll(whole)) {
                throw new UnreadableException("the graph has no key or label with id " + typeId);
            }
            type = new StoredType(row);
            known.put(typeId, type);
        }
        return type;
    }

    /** Null if the graph has none, as after a restore. */
    public @Nullable StoredType find(long typeId) {
        try {
            return get(typeId);
        } catch (UnreadableException e) {
            return null;
        }
    }

    /** After a restore, an id can stand for another key or label. */
    public void forget() {
        types = new ConcurrentHashMap<>();
    }

    /** The relation with its properties. */
    public RelationCache parse(Entry entry) {
        return parse(entry, false);
    }

    /** The relation's id, and its value or other vertex. */
    public RelationCache parseHeader(Entry entry) {
        return parse(entry, true);
    }

    /** The relation's id and other vertex. Its value is not to be used, since compressed text is left packed. */
    public RelationCache parseIdentity(Entry entry) {
        return entry.length() < MIN_COMPRESSED_BYTES
                ? parse(entry, true)
                : CompressedText.withoutUnpacking(() -> parse(entry, true), bytes -> {});
    }

    /** The cell's size with its compressed text unpacked. */
    public long unpackedBytes(Entry entry) {
        AtomicLong bytes = new AtomicLong(entry.length());
        if (entry.length() >= MIN_COMPRESSED_BYTES && CompressedText.mayBeIn(entry)) {
            CompressedText.withoutUnpacking(() -> parse(entry, false), bytes::addAndGet);
        }
        return bytes.get();
    }

    /** JanusGraph keeps the result in the entry. For compressed text, a page of those could outgrow the heap. */
    private RelationCache parse(Entry entry, boolean headerOnly) {
        return UnreadableException.whileParsing(
                "stored value",
                () -> entry.length() < MIN_COMPRESSED_BYTES
                        ? parser.readRelation(entry, headerOnly, this)
                        : parser.parseRelation(entry, headerOnly, this));
    }

    @Override
    public RelationType getExistingRelationType(long id) {
        return IDManager.isSystemRelationTypeId(id) ? SystemTypeManager.getSystemType(id) : get(id);
    }

    @Override
    public VertexLabel getExistingVertexLabel(long id) {
        throw new UnsupportedOperationException("Not needed to read a cell");
    }

    @Override
    public boolean containsRelationType(String name) {
        throw new UnsupportedOperationException("Not needed to read a cell");
    }

    @Override
    public RelationType getRelationType(String name) {
        throw new UnsupportedOperationException("Not needed to read a cell");
    }
}
