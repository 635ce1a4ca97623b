package org.janusgraph.cdc.internal.schema;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.util.BufferUtil;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.internal.JanusGraphSchemaCategory;
import org.janusgraph.graphdb.internal.RelationCategory;
import org.janusgraph.graphdb.relations.RelationCache;
import org.janusgraph.graphdb.types.TypeDefinitionDescription;
import org.janusgraph.graphdb.types.TypeDefinitionMap;
import org.janusgraph.graphdb.types.system.BaseKey;
import org.janusgraph.graphdb.types.system.BaseLabel;

/** One schema vertex: a key, a label or an index. */
final class SchemaRow {
    private static final SliceQuery SYSTEM_COLUMNS =
            new SliceQuery(BufferUtil.zeroBuffer(1), IDHandler.getBounds(RelationCategory.PROPERTY, false)[0]);

    final long id;
    final TypeDefinitionMap definition = new TypeDefinitionMap();
    final List<Link> links = new ArrayList<>();
    String name = "";

    /** An outgoing schema edge, such as from an index to one of its keys. */
    static final class Link {
        final TypeDefinitionDescription description;
        final long target;

        Link(TypeDefinitionDescription description, long target) {
            this.description = description;
            this.target = target;
        }
    }

    SchemaRow(long id, List<Entry> entries, TypeCatalog types) {
        this.id = id;
        for (Entry entry : entries) {
            RelationCache relation = types.parse(entry);
            if (relation.typeId == BaseKey.SchemaName.longId()) {
                name = JanusGraphSchemaCategory.getName((String) relation.getValue());
            } else if (relation.typeId == BaseKey.SchemaDefinitionProperty.longId()) {
                definition.setValue(description(relation).getCategory(), relation.getValue());
            } else if (relation.typeId == BaseLabel.SchemaDefinitionEdge.longId()
                    && relation.direction == Direction.OUT) {
                links.add(new Link(description(relation), (Long) relation.getOtherVertexId()));
            }
        }
    }

    /** The stored cells by schema id. A vertex that has none is left out. */
    static Map<Long, List<Entry>> read(StoredGraph graph, Collection<Long> ids) {
        Map<Long, List<Entry>> rows = new TreeMap<>();
        for (List<Long> some : Iterables.partition(ids, 50)) {
            graph.edgestore()
                    .read(
                            Lists.transform(some, graph.ids()::getKey),
                            SYSTEM_COLUMNS,
                            cell -> rows.computeIfAbsent(cell.row().getLong(0), id -> new ArrayList<>())
                                    .add(cell.entry()));
        }
        return rows;
    }

    private static TypeDefinitionDescription description(RelationCache relation) {
        return relation.get(BaseKey.SchemaDefinitionDesc.longId());
    }
}
