package org.janusgraph.cdc.internal.feed;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.janusgraph.cdc.common.Generations;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Columns;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.jspecify.annotations.Nullable;

/** The label of the vertex whose property changed. A record does not tell it, but a vertex never changes it. */
final class VertexLabels {
    private static final int ROWS_PER_QUERY = 50;
    private static final int GENERATION_SIZE = 100_000;

    private final StoredGraph graph;
    private final TypeCatalog types;
    private final Generations<StaticBuffer, Known> recent = new Generations<>(GENERATION_SIZE);

    private static final class Known {
        final long label;
        /** After this write time, the id may be another vertex's. */
        long removedAt = Long.MAX_VALUE;

        Known(long label) {
            this.label = label;
        }
    }

    VertexLabels(StoredGraph graph, TypeCatalog types) {
        this.graph = graph;
        this.types = types;
    }

    /** Returns the label's id. */
    long learn(StaticBuffer row, Entry labelCell) {
        long label = (Long) types.parseHeader(labelCell).getOtherVertexId();
        recent.young().put(row, new Known(label));
        return label;
    }

    void removed(StaticBuffer row, long time) {
        Known known = recent.get(row);
        if (known != null) {
            known.removedAt = time;
        }
    }

    /** Returns the ones that exist and have no label. */
    List<StaticBuffer> fetch(Collection<StaticBuffer> unknown) {
        for (List<StaticBuffer> sameNodes : Multimaps.asMap(Multimaps.index(unknown, graph.edgestore()::replicaOf))
                .values()) {
            Lists.partition(sameNodes, ROWS_PER_QUERY).forEach(this::read);
        }
        return unknown.stream()
                .filter(row -> Objects.equals(of(row, 0), FeedFilter.DEFAULT_LABEL))
                .collect(Collectors.toList());
    }

    private void read(List<StaticBuffer> rows) {
        try {
            graph.edgestore().read(rows, List.of(Columns.EXISTENCE, Columns.LABEL), cell -> {
                if (cell.entry().getColumn().equals(Columns.LABEL)) {
                    learn(cell.row(), cell.entry());
                } else {
                    // A label comes after it in the row.
                    recent.young().put(cell.row(), new Known(FeedFilter.DEFAULT_LABEL));
                }
            });
        } catch (UnreadableException e) {
            // Their events go out without a label, as a removed vertex's do.
        }
    }

    /** Null if the vertex was gone before we learnt it. */
    @Nullable
    Long of(StaticBuffer row, long time) {
        Known known = recent.get(row);
        return known == null || time > known.removedAt ? null : known.label;
    }

    /** Call between deliveries, so that none loses what it has fetched. */
    void age() {
        recent.ageIfFull();
    }
}
