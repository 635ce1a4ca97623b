package org.janusgraph.cdc.internal.read;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.Column;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.change.Relations;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.runtime.AdaptiveBatchSize;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.cdc.internal.storage.CellCursor;
import org.janusgraph.cdc.internal.storage.RowRange;
import org.janusgraph.cdc.internal.storage.ScanColumns;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.janusgraph.graphdb.internal.RelationCategory;
import org.jspecify.annotations.Nullable;

/** Finds the elements that should have documents in some indexes, reading only the columns that those need. */
public final class ElementScanner {
    private static final int BATCH_BYTES = 1 << 20;

    private final StoredGraph graph;
    private final TypeCatalog types;
    private final Relations relations;
    private final Comparator<StaticBuffer> order;
    private final Environment environment;
    private final Retrier retrier;

    private final List<ManagedIndex> indexes;
    private final List<ManagedIndex> vertexIndexes;
    private final Map<Long, Set<Long>> indexIdsByType = new ConcurrentHashMap<>();

    /** The heap has room for only one element near the size limit to be made into documents. */
    private final Object largeBatch = new Object();

    /** Receives what a scan finds. */
    public interface Sink {
        /** Returns whether the scan should go on. */
        boolean accept(List<ElementRead> reads, long readStartNanos);

        /** A cell or row that cannot be read, and so may hide an element. */
        void unreadable(String where, UnreadableException cause);
    }

    ElementScanner(
            StoredGraph graph,
            TypeCatalog types,
            Environment environment,
            Retrier retrier,
            List<ManagedIndex> indexes) {
        this.graph = graph;
        this.types = types;
        this.environment = environment;
        this.retrier = retrier;

        this.indexes = indexes;
        this.relations = new Relations(graph.ids(), types);
        this.order = graph.edgestore().allRows().order();
        this.vertexIndexes = indexes.stream()
                .filter(index -> index.category() == ElementCategory.VERTEX)
                .collect(Collectors.toList());
    }

    public void scan(RowRange range, Sink sink) {
        if (!vertexIndexes.isEmpty()) {
            scanVertices(range, sink);
        }
        for (SliceQuery slice : relationSlices()) {
            scanRelations(range, slice, sink);
        }
    }

    /** One cursor has the single columns, and one each key with many. So no cell between them is ever read. */
    private void scanVertices(RowRange range, Sink sink) {
        VertexPlan plan = new VertexPlan(vertexIndexes, graph.reusesVertexIds());
        Set<Long> indexIds = vertexIndexes.stream().map(ManagedIndex::id).collect(Collectors.toSet());
        Map<RowRange, UnreadableException> gaps = new HashMap<>();
        List<CellCursor> cursors = Stream.concat(
                        Stream.of(ScanColumns.named(plan.columns)),
                        plan.ranges.values().stream().map(ScanColumns::range))
                .map(columns ->
                        new CellCursor(graph.edgestore(), environment, retrier, range, columns, (rows, cause) -> {
                            gaps.put(rows, cause);
                            sink.unreadable("tokens " + rows, cause);
                        }))
                .collect(Collectors.toList());
        Batch batch = new Batch(cursors, sink);
        // A row with none of the single columns lacks its existence too, and so has no document.
        for (Cell first = cursors.get(0).peek();
                first != null && batch.wanted;
                first = cursors.get(0).peek()) {
            StaticBuffer row = first.row();
            VertexRead read = null;
            try {
                Object id = vertexId(first);
                // The other rows of a partitioned vertex hold none of its properties.
                if (!graph.ids().isSchemaVertexId(id)
                        && Element.of(graph.ids(), id).row().equals(row)) {
                    read = new VertexRead(
                            Change.ofDocuments(Element.of(graph.ids(), id), indexIds, List.of()), types, plan);
                }
            } catch (UnreadableException e) {
                sink.unreadable("row " + row, e);
            }
            for (CellCursor cursor : cursors) {
                readUpTo(row, cursor, read);
            }
            if (read != null) {
                Maps.filterKeys(gaps, rows -> rows.contains(row)).values().forEach(read::fail);
                batch.add(read);
            }
        }
        batch.flush();
    }

    private void readUpTo(StaticBuffer row, CellCursor cursor, @Nullable VertexRead read) {
        for (Cell cell = cursor.peek(); cell != null; cursor.advance(), cell = cursor.peek()) {
            if (!cell.row().equals(row)) {
                if (order.compare(cell.row(), row) > 0) {
                    return;
                }
            } else if (read != null) {
                try {
                    read.accept(cell);
                } catch (UnreadableException e) {
                    read.fail(e);
                }
            }
        }
    }

    private void scanRelations(RowRange range, SliceQuery slice, Sink sink) {
        CellCursor cursor = new CellCursor(
                graph.edgestore(),
                environment,
                retrier,
                range,
                ScanColumns.range(slice),
                (rows, cause) -> sink.unreadable("tokens " + rows, cause));
        Batch batch = new Batch(List.of(cursor), sink);
        for (Cell cell = cursor.peek(); cell != null && batch.wanted; cursor.advance(), cell = cursor.peek()) {
            RelationRead read = null;
            try {
                read = relationIn(cell);
            } catch (UnreadableException e) {
                sink.unreadable("row " + cell.row(), e);
            }
            if (read != null) {
                batch.add(read);
            }
        }
        batch.flush();
    }

    /** Elements on their way to the sink. The first batch is small, since a sample wants no more than that. */
    private final class Batch {
        private final List<CellCursor> cursors;
        private final Sink sink;
        private final AdaptiveBatchSize size = new AdaptiveBatchSize(BATCH_BYTES, 50, 2_000);
        private List<ElementRead> reads = new ArrayList<>();
        private long bytes;
        private long readStartNanos = environment.nanoTime();
        boolean wanted = true;

        Batch(List<CellCursor> cursors, Sink sink) {
            this.cursors = cursors;
            this.sink = sink;
        }

        void add(ElementRead read) {
            reads.add(read);
            bytes += read.bytes();
            if (reads.size() >= size.size() || bytes >= BATCH_BYTES) {
                flush();
            }
        }

        void flush() {
            if (reads.isEmpty()) {
                return;
            }
            synchronized (bytes > 4L * BATCH_BYTES ? largeBatch : this) {
                wanted = sink.accept(reads, readStartNanos);
            }
            size.follow(reads.size(), bytes);
            reads = new ArrayList<>();
            bytes = 0;
            readStartNanos =
                    cursors.stream().mapToLong(CellCursor::readSinceNanos).min().orElseThrow();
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

    /** Null if no index has a document for it. */
    private @Nullable RelationRead relationIn(Cell cell) {
        Column column = Column.of(cell.entry().getColumn());
        Set<Long> indexIds = indexIdsByType.computeIfAbsent(
                column.typeId(),
                type -> indexes.stream()
                        .filter(index -> index.holdsRelationsOf(type))
                        .map(ManagedIndex::id)
                        .collect(Collectors.toSet()));
        if (!column.holdsRelation() || indexIds.isEmpty()) {
            return null;
        }
        Element element = retrier.get(() -> relations.inCell(vertexId(cell), types.get(column.typeId()), cell.entry()));
        RelationRead read = new RelationRead(
                Change.ofDocuments(element, indexIds, List.of(cell.entry().getColumn())), types, graph.serializer());
        read.accept(cell);
        return read;
    }
}
