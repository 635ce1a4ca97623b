package org.janusgraph.cdc.internal.read;

import java.util.List;
import java.util.function.Consumer;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.graph.IssuedIds;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.IndexCatalog;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.janusgraph.cdc.internal.storage.RowRange;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.jspecify.annotations.Nullable;

/** The graph's elements as they are now, under the latest schema: some that are named, or all by a scan. */
public final class Elements {
    private final Environment environment;
    private final Retrier retrier;
    private final StoredGraph graph;
    private final SchemaWatcher schema;
    private final ElementReader reader;

    public Elements(
            Environment environment, Retrier retrier, StoredGraph graph, SchemaWatcher schema, ElementReader reader) {
        this.environment = environment;
        this.retrier = retrier;
        this.graph = graph;
        this.schema = schema;
        this.reader = reader;
    }

    public void read(List<Change> changes, Consumer<ElementRead> sink) {
        IndexCatalog catalog = schema.latest();
        ChangeSet indexed = new ChangeSet();
        changes.stream().filter(change -> !change.indexes(catalog).isEmpty()).forEach(indexed::add);
        reader.read(indexed.inRowOrder(), catalog, sink);
    }

    public ElementScanner scanner(List<ManagedIndex> indexes) {
        return new ElementScanner(graph, schema.types(), environment, retrier, List.copyOf(indexes));
    }

    /** One of that many equal parts of the graph, numbered from 1. */
    public RowRange shard(int number, int count) {
        return graph.edgestore().allRows().part(number - 1, count);
    }

    /** The element that a document's id names, or null if it names none. */
    public @Nullable Element named(String documentId) {
        try {
            return Element.ofDocument(graph.ids(), documentId);
        } catch (UnreadableException e) {
            return null;
        }
    }

    /** The same, but null also if this graph spells that element's id differently. */
    public @Nullable Element namedExactly(String documentId) {
        Element element = named(documentId);
        return element != null && element.documentId().equals(documentId) ? element : null;
    }

    private boolean hasTypeOf(Element relation) {
        return retrier.get(() -> schema.types().find(relation.typeId()) != null);
    }

    /** Whether this graph can ever have had it. */
    public boolean wasGivenOut(Element element, IssuedIds known) {
        if (!element.isVertex()) {
            return known.hasRelation(element.relationId()) && hasTypeOf(element);
        }
        return graph.reusesVertexIds() || (element.id() instanceof Long && known.hasVertex((Long) element.id()));
    }

    /** Whether the element, if it existed, could have a document in that index. */
    public boolean fits(Element element, ManagedIndex index) {
        return element.isVertex()
                ? index.category() == ElementCategory.VERTEX
                : index.holdsRelationsOf(element.typeId()) && hasTypeOf(element);
    }
}
