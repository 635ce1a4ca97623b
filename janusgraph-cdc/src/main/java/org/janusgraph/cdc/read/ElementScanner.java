package org.janusgraph.cdc.read;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.Cell;
import org.janusgraph.cdc.graph.CellScan;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.graph.TokenRange;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.schema.TypeCatalog;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.janusgraph.graphdb.internal.RelationCategory;
import org.janusgraph.graphdb.relations.RelationCache;
import org.janusgraph.graphdb.relations.RelationIdentifier;
import org.jspecify.annotations.Nullable;

/** Finds the elements that should have documents in some indexes, reading only the columns that those need. */
public final class ElementScanner {
    private final GraphConnection graph;
    private final TypeCatalog types;
    private final Retrier retrier;
    private final List<ManagedIndex> indexes;
    private final List<ManagedIndex> vertexIndexes;
    private final Map<Long, Set<Long>> indexIdsByType = new ConcurrentHashMap<>();

    /** Receives what a scan finds. */
    public interface Sink {
        /** Returns whether the scan should go on. */
        boolean accept(List<ElementRead> reads, long readStartNanos);

        /** A cell or row that cannot be read, and so may hide an element. */
        void unreadable(String where, UnreadableException cause);
    }

    public ElementScanner(GraphConnection graph, TypeCatalog types, Retrier retrier, List<ManagedIndex> indexes) {
        this.graph = graph;
        this.types = types;
        this.retrier = retrier;
        this.indexes = indexes;
        this.vertexIndexes = indexes.stream()
                .filter(index -> index.category() == ElementCategory.VERTEX)
                .collect(Collectors.toList());
    }

    public void scan(TokenRange range, Sink sink) {
        if (!vertexIndexes.isEmpty()) {
            VertexPlan plan = new VertexPlan(vertexIndexes, graph.reusesVertexIds());
            SliceQuery slice = plan.ranges.isEmpty() ? null : plan.span();
            scan(
                    range,
                    part -> slice == null
                            ? graph.edgestore().scan(part, plan.columns)
                            : graph.edgestore().scan(part, slice),
                    new Vertices(plan),
                    sink);
        }
        for (SliceQuery slice : relationSlices()) {
            scan(range, part -> graph.edgestore().scan(part, slice), new Relations(), sink);
        }
    }

    /** Turns cells into elements. */
    private interface Assembler {
        void add(Cell cell, Consumer<ElementRead> out);

        default void finish(Consumer<ElementRead> out) {}

        /** The cells that follow start at the beginning of a row, which may be the last one again. */
        default void restart() {}
    }

    private void scan(TokenRange range, Function<TokenRange, CellScan> open, Assembler assembler, Sink sink) {
        CellScan cells = retrier.get(() -> open.apply(range));
        assembler.restart();
        TokenRange rest = range;
        long previousStart = System.nanoTime();
        for (boolean wanted = true; wanted && cells.hasNext(); ) {
            long start = System.nanoTime();
            List<Cell> page;
            try {
                page = retrier.get(cells::next);
            } catch (UnreadableException e) {
                // Too many tombstones. Narrower ranges have fewer, unless one row has them all.
                if (rest.canSplit()) {
                    scan(rest.part(0, 2), open, assembler, sink);
                    scan(rest.part(1, 2), open, assembler, sink);
                } else {
                    sink.unreadable("tokens " + rest, e);
                }
                return;
            }
            List<ElementRead> reads = new ArrayList<>();
            for (Cell cell : page) {
                try {
                    assembler.add(cell, reads::add);
                } catch (UnreadableException e) {
                    sink.unreadable("row " + cell.row(), e);
                }
            }
            if (!cells.hasNext()) {
                assembler.finish(reads::add);
            }
            // The first row may have begun in the page before.
            wanted = reads.isEmpty() || sink.accept(reads, previousStart);
            if (!reads.isEmpty()) {
                previousStart = start;
            }
            rest = page.isEmpty() ? rest : rest.from(Iterables.getLast(page).row());
        }
    }

    private Set<SliceQuery> relationSlices() {
        Set<SliceQuery> slices = new LinkedHashSet<>();
        for (ElementCategory category : List.of(ElementCategory.EDGE, ElementCategory.PROPERTY)) {
            List<ManagedIndex> ofCategory = indexes.stream()
                    .filter(index -> index.category() == category)
                    .collect(Collectors.toList());
            if (ofCategory.stream().anyMatch(index -> index.constraint().isEmpty())) {
                StaticBuffer[] bounds = IDHandler.getBounds(
                        category == ElementCategory.EDGE ? RelationCategory.EDGE : RelationCategory.PROPERTY, false);
                slices.add(new SliceQuery(bounds[0], bounds[1]));
            } else {
                ofCategory.forEach(index -> slices.add(
                        retrier.get(() -> types.get(index.constraint().getAsLong()))
                                .columns()));
            }
        }
        return slices;
    }

    private Object vertexId(Cell cell) {
        return UnreadableException.whileParsing("row key", () -> graph.ids().getKeyID(cell.row()));
    }

    private final class Vertices implements Assembler {
        private final VertexPlan plan;
        private final Set<Long> indexIds =
                vertexIndexes.stream().map(ManagedIndex::id).collect(Collectors.toSet());
        private @Nullable StaticBuffer row;
        private @Nullable VertexRead open;

        Vertices(VertexPlan plan) {
            this.plan = plan;
        }

        @Override
        public void add(Cell cell, Consumer<ElementRead> out) {
            if (!cell.row().equals(row)) {
                finish(out);
                row = cell.row();
                Object id = vertexId(cell);
                // The other rows of a partitioned vertex hold none of its properties.
                if (!graph.ids().isSchemaVertexId(id)
                        && Element.of(graph.ids(), id).row().equals(row)) {
                    open = new VertexRead(
                            Change.ofDocuments(Element.of(graph.ids(), id), indexIds, List.of()), types, plan);
                }
            }
            if (open != null) {
                open.accept(cell);
            }
        }

        @Override
        public void finish(Consumer<ElementRead> out) {
            if (open != null) {
                out.accept(open);
            }
            open = null;
        }

        @Override
        public void restart() {
            row = null;
            open = null;
        }
    }

    private final class Relations implements Assembler {
        private @Nullable Cell last;

        @Override
        public void add(Cell cell, Consumer<ElementRead> out) {
            // After a restart, these were handed on already.
            if (last != null
                    && last.row().equals(cell.row())
                    && last.entry().getColumn().compareTo(cell.entry().getColumn()) >= 0) {
                return;
            }
            last = cell;
            IDHandler.RelationTypeParse header = UnreadableException.whileParsing(
                    "column", () -> IDHandler.readRelationType(cell.entry().asReadBuffer()));
            Set<Long> indexIds = indexIdsByType.computeIfAbsent(
                    header.typeId,
                    type -> indexes.stream()
                            .filter(index -> index.holdsRelationsOf(type))
                            .map(ManagedIndex::id)
                            .collect(Collectors.toSet()));
            if (header.dirID == IDHandler.DirectionID.EDGE_IN_DIR || indexIds.isEmpty()) {
                return;
            }
            RelationCache relation = retrier.get(() -> types.parse(cell.entry()));
            Object inVertexId = graph.ids().isEdgeLabelId(header.typeId) ? relation.getOtherVertexId() : null;
            Element element = Element.of(
                    graph.ids(),
                    new RelationIdentifier(vertexId(cell), header.typeId, relation.relationId, inVertexId));
            RelationRead read = new RelationRead(
                    Change.ofDocuments(element, indexIds, List.of(cell.entry().getColumn())),
                    types,
                    graph.serializer());
            read.accept(cell);
            out.accept(read);
        }
    }
}
