package org.janusgraph.cdc.read;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.graph.Portion;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.schema.TypeCatalog;

/** Reads elements a query at a time, and hands each on at once, so that large ones never pile up. */
public final class ElementReader {
    private final GraphConnection graph;
    private final TypeCatalog types;
    private final boolean labelsCanChange;
    private final Portion rowsPerQuery = new Portion(2 << 20, 2, 50);

    public ElementReader(GraphConnection graph, TypeCatalog types) {
        this.graph = graph;
        this.types = types;
        this.labelsCanChange = graph.reusesVertexIds();
    }

    /** @param changes in row order, each with at least one index in the catalog */
    public void read(Collection<Change> changes, IndexCatalog catalog, Consumer<ElementRead> sink) {
        Map<List<ManagedIndex>, VertexPlan> plans = new HashMap<>();
        Map<List<?>, RowQuery> open = new HashMap<>();
        ListMultimap<List<?>, RelationRead> searches = ArrayListMultimap.create();
        Consumer<ElementRead> finish = read -> {
            if (read instanceof RelationRead && ((RelationRead) read).needsSearch()) {
                Element element = read.change.element();
                searches.put(List.of(element.row(), element.typeId()), (RelationRead) read);
            } else {
                sink.accept(read);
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
            List<?> shape =
                    Arrays.asList(graph.edgestore().replicaOf(change.element().row()), read.range);
            RowQuery query = open.get(shape);
            if (query == null || !query.hasRoomFor(read, rowsPerQuery.size())) {
                if (query != null) {
                    run(query, finish);
                }
                query = new RowQuery(read.range);
                open.put(shape, query);
            }
            query.add(read);
        }
        for (Iterator<RowQuery> rest = open.values().iterator(); rest.hasNext(); rest.remove()) {
            run(rest.next(), finish);
        }
        for (List<RelationRead> sameType : Multimaps.asMap(searches).values()) {
            search(sameType);
            sameType.forEach(sink);
        }
    }

    private void run(RowQuery query, Consumer<ElementRead> finish) {
        try {
            query.run(graph.edgestore());
            rowsPerQuery.follow(query.rows(), query.bytes());
        } catch (UnreadableException e) {
            // One row is to blame, and only its elements may pay for it.
            for (ElementRead read : query.reads()) {
                RowQuery alone = new RowQuery(read.range);
                alone.add(read);
                try {
                    read.reset();
                    alone.run(graph.edgestore());
                } catch (UnreadableException own) {
                    read.fail(own);
                }
            }
        }
        query.reads().forEach(finish);
    }

    /** One pass over a label's cells in one row finds all the relations that no event could place. */
    private void search(List<RelationRead> sameType) {
        ListMultimap<Long, RelationRead> wanted =
                Multimaps.index(sameType, read -> read.change.element().relationId());
        RelationRead first = sameType.get(0);
        try {
            graph.edgestore()
                    .read(
                            List.of(first.change.element().row()),
                            first.type.columns(),
                            cell -> wanted.get(types.parseHeader(cell.entry()).relationId)
                                    .forEach(read -> read.accept(cell)));
        } catch (UnreadableException e) {
            sameType.stream().filter(RelationRead::needsSearch).forEach(read -> read.fail(e));
        }
    }
}
