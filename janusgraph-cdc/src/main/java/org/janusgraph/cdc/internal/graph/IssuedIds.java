package org.janusgraph.cdc.internal.graph;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.idmanagement.IDManager;

/** The blocks of ids that the graph's instances had claimed when this was read. Every id that it gave out is in one. */
public final class IssuedIds {
    // JanusGraph's numbers for its pools of ids.
    private static final int NORMAL_VERTICES = 0;
    private static final int STATIC_VERTICES = 1;
    private static final int PARTITIONED_VERTICES = 2;
    private static final int RELATIONS = 3;
    private static final int SCHEMA = 4;

    private final IDManager ids;
    private final int partitionBits;
    private final int tagBits;

    /** By row, which is a pool in one partition under one conflict-avoidance tag. */
    private final Map<Long, Long> ends = new HashMap<>();

    private final Set<StaticBuffer> schemaClaims = new HashSet<>();

    public IssuedIds(StoredGraph graph) {
        ids = graph.ids();
        partitionBits = Long.numberOfTrailingZeros(ids.getPartitionBound());
        tagBits = graph.settings().get(GraphDatabaseConfiguration.IDAUTHORITY_CAV_BITS);
        graph.table(graph.settings().get(GraphDatabaseConfiguration.IDS_STORE_NAME))
                .forEachCell(claim -> {
                    ends.merge(claim.row().getLong(0), -claim.entry().getLong(0), Math::max);
                    if (claim.row().getInt(Integer.BYTES) == SCHEMA) {
                        schemaClaims.add(claim.entry().getColumn());
                    }
                });
    }

    /** A claim holds its time and its instance, so only a copy of a graph has the same one. */
    public boolean isOfSameOriginAs(IssuedIds other) {
        return !Collections.disjoint(schemaClaims, other.schemaClaims);
    }

    public boolean hasRelation(long id) {
        return has(RELATIONS, id & (ids.getPartitionBound() - 1), id >>> partitionBits);
    }

    public boolean hasVertex(long id) {
        if (!ids.isUserVertexId(id)) {
            return false;
        }
        long count = id >>> (partitionBits + IDManager.USERVERTEX_PADDING_BITWIDTH);
        return ids.isPartitionedVertex(id)
                ? has(PARTITIONED_VERTICES, IDManager.PARTITIONED_VERTEX_PARTITION, count)
                : has(ids.isUnmodifiableVertex(id) ? STATIC_VERTICES : NORMAL_VERTICES, ids.getPartitionId(id), count);
    }

    private boolean has(int pool, long partition, long count) {
        long tag = count & ((1L << tagBits) - 1);
        long row = (((partition << (Integer.SIZE - partitionBits)) + tag) << Integer.SIZE) + pool;
        return count >>> tagBits < ends.getOrDefault(row, 0L);
    }
}
