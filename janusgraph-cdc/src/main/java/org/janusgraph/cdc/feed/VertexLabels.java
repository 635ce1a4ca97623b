package org.janusgraph.cdc.feed;

import java.util.stream.Collectors;
import org.janusgraph.cdc.change.Columns;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.cdc.graph.GraphConnection;
import java.util.HashMap;
import java.util.List;
import com.google.common.collect.Lists;
import java.util.Map;
import com.google.common.collect.Multimaps;
import org.jspecify.annotations.Nullable;
import java.util.Set;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.cdc.schema.TypeCatalog;
import org.janusgraph.cdc.failure.UnreadableException;
/** The label of the vertex whose property changed. A record does not tell it, but a vertex never changes it. */
final class VertexLabels {
    private static final int ROWS_PER_QUERY = 50;
    private static final int GENERATION_SIZE = 100_000;

    private final GraphConnection graph;
    private final TypeCatalog types;
    private Map<StaticBuffer, Long> young = new HashMap<>();
    private Map<StaticBuffer, Long> old = Map.of();

    VertexLabels(GraphConnection graph, TypeCatalog types) {
        this.graph = graph;
        this.types = types;
    }

    /** Returns the label's id. */
    long learn(StaticBuffer row, Entry labelCell) {
        long label = (Long) types.parseHeader(labelCell).getOtherVertexId();
        young.put(row, label);
        return label;
    }

    /** Reads the ones that no event has told of. */
    void fetch(Set<StaticBuffer> rows) {
        List<StaticBuffer> unknown = rows.stream().filter(row -> of(row) == null).collect(Collectors.toList());
        for (List<StaticBuffer> sameNodes : Multimaps.asMap(Multimaps.index(unknown, graph.edgestore()::replicaOf)).values()) {
            Lists.partition(sameNodes, ROWS_PER_QUERY).forEach(this::read);
        }
    }

    private void read(List<StaticBuffer> rows) {
        try {
            graph.edgestore().read(rows, List.of(Columns.EXISTENCE, Columns.LABEL), cell -> {
                if (cell.entry().getColumn().equals(Columns.LABEL)) {
                    learn(cell.row(), cell.entry());
                } else {
                    young.putIfAbsent(cell.row(), FeedFilter.DEFAULT_LABEL);
                }
            });
        } catch (UnreadableException e) {
            // Their events go out without a label, as a removed vertex's do.
        }
    }

    /** Null if the vertex was gone before we learnt it. */
    @Nullable Long of(StaticBuffer row) {
        Long label = young.get(row);
        return label != null ? label : old.get(row);
    }

    /** Call between deliveries, so that none loses what it has fetched. */
    void age() {
        if (young.size() >= GENERATION_SIZE) {
            old = young;
            young = new HashMap<>();
        }
    }
}
