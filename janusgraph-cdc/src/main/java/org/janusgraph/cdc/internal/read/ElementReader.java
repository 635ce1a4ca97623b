package org.janusgraph.cdc.internal.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.runtime.AdaptiveBatchSize;
import org.janusgraph.cdc.internal.schema.IndexCatalog;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.TypeCatalog;

/** Reads elements a query at a time, and hands each on at once, so that large ones never pile up. */
public final class ElementReader {
    /** The heap has room for only one element near the size limit, however many threads and graphs there are. */
    private static final Object LARGE_ELEMENT = new Object();

    private static final long LARGE_BYTES = 2 << 20;

    private final StoredGraph graph;
    private final TypeCatalog types;
    private final boolean labelsCanChange;
    private final AdaptiveBatchSize rowsPerQuery = new AdaptiveBatchSize(2 << 20, 2, 50);

    public ElementReader(StoredGraph graph, TypeCatalog types) {
        this.graph = graph;
        this.types = types;
        this.labelsCanChange = graph.reusesVertexIds();
    }

    /** @param changes in row order, each with at least one index in the catalog */
    public void read(Collection<Change> changes, IndexCatalog catalog, Consumer<ElementRead> sink) {
        Map<List<ManagedIndex>, VertexPlan> plans = new HashMap<>();
        Map<List<?>, RowQuery> open = new LinkedHashMap<>();
        Map<List<?>, ListMultimap<Long, RelationRead>> searches = new LinkedHashMap<>();
        Consumer<ElementRead> finish = read -> {
            if (read instanceof RelationRead && ((RelationRead) read).needsSearch()) {
                Element element = read.change.element();
                searches.computeIfAbsent(List.of(element.row(), element.typeId()), same -> ArrayListMultimap.create())
                        .put(element.relationId(), (RelationRead) read);
            } else {
                handOn(read, sink);
            }
        };
        for (Change change : changes) {
            ElementRead read = change.element().isVertex()
                    ? new VertexRead(
                            change,
                            types,
                            plans.computeIfAbsent(
                                    change.indexes(catalog), indexes -> new VertexPlan(indexes, labelsCanChange)))
                    : new RelationRead(change, types, graph.serializer());
            List<?> shape = List.of(graph.edgestore().replicaOf(change.element().row()), RowQuery.kindOf(read));
            RowQuery query = open.get(shape);
            if (query != null && query.hasRoomFor(read, rowsPerQuery.size())) {
                query.add(read);
            } else {
                open.put(shape, new RowQuery(read));
                if (query != null) {
                    run(query, finish);
                }
            }
        }
        for (Iterator<RowQuery> rest = open.values().iterator(); rest.hasNext(); rest.remove()) {
            run(rest.next(), finish);
        }
        searches.values().forEach(sameType -> search(sameType, sink));
    }

    private void run(RowQuery query, Consumer<ElementRead> finish) {
        try {
            query.run(graph.edgestore());
        } catch (OutageException e) {
            // The query's size may be why it failed.
            rowsPerQuery.follow(query.rows(), RowQuery.MAX_BYTES);
            throw e;
        } catch (UnreadableException e) {
            rowsPerQuery.follow(query.rows(), RowQuery.MAX_BYTES);
            runOneByOne(query.reads(), finish);
            return;
        }
        rowsPerQuery.follow(query.rows(), query.bytes());
        query.reads().forEach(finish);
    }

    /** If one element is to blame, only it may pay for that. */
    private void runOneByOne(List<ElementRead> reads, Consumer<ElementRead> finish) {
        reads.forEach(ElementRead::reset);
        while (!reads.isEmpty()) {
            ElementRead read = reads.remove(0);
            synchronized (LARGE_ELEMENT) {
                RowQuery.runAlone(read, graph.edgestore());
                finish.accept(read);
            }
        }
    }

    private static void handOn(ElementRead read, Consumer<ElementRead> sink) {
        if (read.bytes() < LARGE_BYTES) {
            sink.accept(read);
            return;
        }
        synchronized (LARGE_ELEMENT) {
            sink.accept(read);
        }
    }

    /** One pass over a label's cells in one row finds all the relations, given by id, that no event could place. */
    private void search(ListMultimap<Long, RelationRead> wanted, Consumer<ElementRead> sink) {
        RelationRead first = wanted.values().iterator().next();
        try {
            graph.edgestore()
                    .read(
                            List.of(first.change.element().row()),
                            requireNonNull(first.type).columns(),
                            cell -> {
                                Iterator<RelationRead> sameId = wanted.get(types.parseIdentity(cell.entry()).relationId)
                                        .iterator();
                                while (sameId.hasNext()) {
                                    RelationRead read = sameId.next();
                                    read.accept(cell);
                                    if (!read.needsSearch()) {
                                        sameId.remove();
                                        handOn(read, sink);
                                    }
                                }
                            });
        } catch (UnreadableException e) {
            wanted.values().forEach(read -> read.fail(e));
        }
        wanted.values().forEach(sink);
    }
}
