package org.janusgraph.cdc.internal.schema;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.storage.CellTable;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.util.BufferUtil;
import org.janusgraph.diskstorage.util.HashingUtil;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.janusgraph.graphdb.internal.JanusGraphSchemaCategory;
import org.janusgraph.graphdb.types.CompositeIndexType;
import org.janusgraph.graphdb.types.system.BaseKey;

/** The schema vertices of one kind, from JanusGraph's own composite index of them. */
final class SchemaList {
    private final CellTable compositeIndexes;
    private final StaticBuffer row;

    SchemaList(StoredGraph graph, JanusGraphSchemaCategory category) {
        compositeIndexes = graph.table(Backend.INDEXSTORE_NAME);
        row = IndexRecordUtil.getIndexKey(
                (CompositeIndexType) Iterables.getOnlyElement(BaseKey.SchemaCategory.getKeyIndexes()),
                new Object[] {category},
                graph.serializer(),
                graph.hashesIndexKeys(),
                HashingUtil.HashLength.SHORT);
    }

    List<Long> ids() {
        List<Long> ids = new ArrayList<>();
        compositeIndexes.read(
                List.of(row),
                new SliceQuery(BufferUtil.zeroBuffer(1), BufferUtil.oneBuffer(1)),
                cell -> ids.add(
                        (Long) IDHandler.readVertexId(cell.entry().getValue().asReadBuffer(), true)));
        return ids;
    }
}
