package org.janusgraph.cdc.internal.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.graph.GraphState;
import org.janusgraph.cdc.internal.graph.IssuedIds;
import org.janusgraph.cdc.internal.graph.Neighbour;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.index.StoredDocument;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.read.ElementRead;
import org.janusgraph.cdc.internal.read.ElementReader;
import org.janusgraph.cdc.internal.read.Elements;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.jspecify.annotations.Nullable;

/**
 * Finds reasons to think that a document which this graph does not call for is another graph's. Two graphs share a
 * search index whenever they were given one {@code index-name}, and no document says whose it is.
 */
final class DocumentOwnership {
    private final Retrier retrier;
    private final StoredGraph graph;
    private final Elements elements;

    private final DocumentChecker checker;
    private final boolean anyIdIsOurs;
    private final Supplier<List<Sharer>> sharers;
    private @Nullable IssuedIds issued;

    /** Once there is one, the other graph's ids may just as well be among ours. */
    private @Nullable String strangeId;

    /** An index of another keyspace that has the same name in its search server, which may or may not be ours. */
    private static final class Sharer {
        final StoredGraph graph;
        final SchemaWatcher schema;
        final ManagedIndex index;

        /** Whether one of its documents was found here. */
        boolean proven;

        Sharer(StoredGraph graph, SchemaWatcher schema, ManagedIndex index) {
            this.graph = graph;
            this.schema = schema;
            this.index = index;
        }
    }

    /** @param anyIdIsOurs whether to delete under ids that this graph never gave out */
    DocumentOwnership(
            Retrier retrier,
            StoredGraph graph,
            Elements elements,
            DocumentChecker checker,
            Supplier<List<Neighbour>> neighbours,
            boolean anyIdIsOurs) {
        this.retrier = retrier;
        this.graph = graph;
        this.elements = elements;

        this.checker = checker;
        this.anyIdIsOurs = anyIdIsOurs;
        this.sharers = Suppliers.memoize(() -> neighbours.get().stream()
                .flatMap(neighbour -> sharersIn(neighbour).stream())
                .collect(Collectors.toList()));
    }

    private List<Sharer> sharersIn(Neighbour neighbour) {
        if (neighbour.backingIndexes().stream()
                .noneMatch(backing -> checker.reader.admin().mayBeUnder(neighbour.indexName(backing)))) {
            return List.of();
        }
        try {
            SchemaWatcher schema = new SchemaWatcher(
                    neighbour.graph(), () -> new GraphState(neighbour.backingIndexes(), Instant.EPOCH), List::of);
            List<Sharer> found = schema.read().indexes().stream()
                    .filter(index -> checker.reader.admin().isAlsoOf(index, neighbour.indexName(index.backingIndex())))
                    .map(index -> new Sharer(neighbour.graph(), schema, index))
                    .collect(Collectors.toList());
            // A restored copy has the same settings and elements, wherever its documents go.
            return found.isEmpty() || new IssuedIds(neighbour.graph()).isOfSameOriginAs(issued(false))
                    ? List.of()
                    : found;
        } catch (OutageException | UnreadableException e) {
            return List.of();
        }
    }

    boolean mayBeShared() {
        return !sharers.get().isEmpty();
    }

    /** A keyspace whose documents were found in the index so far. */
    synchronized Optional<String> otherKeyspace() {
        return sharers.get().stream()
                .filter(sharer -> sharer.proven)
                .map(sharer -> sharer.graph.name())
                .findAny();
    }

    /** By document id, why each of those that are not to be deleted or overwritten is not. What it learns, it keeps. */
    Map<String, String> objections(List<Difference> differences) {
        Map<String, Difference> held = new HashMap<>();
        differences.stream()
                .filter(difference -> difference.kind != Report.Count.MISSING)
                .forEach(difference -> held.put(difference.change.element().documentId(), difference));
        return held.isEmpty() ? Map.of() : objections(held);
    }

    private synchronized Map<String, String> objections(Map<String, Difference> held) {
        Map<String, String> reasons = new HashMap<>();
        for (Sharer sharer : sharers.get()) {
            String keyspace = sharer.graph.name();
            try {
                documentsOf(sharer, held)
                        .forEach(id -> reasons.put(
                                id,
                                "left alone, since it is of another graph, in keyspace " + keyspace
                                        + ". Give each graph its own index-name"));
            } catch (OutageException e) {
                // It may have been dropped, so waiting could be for ever.
                held.keySet()
                        .forEach(id -> reasons.putIfAbsent(
                                id,
                                "left alone, since it may be of another graph, in keyspace " + keyspace
                                        + ", which does not answer"));
            }
        }
        Map<String, Difference> orphans =
                Maps.filterValues(held, difference -> difference.kind == Report.Count.ORPHANED);
        if (!anyIdIsOurs && strangeId == null && firstStrange(orphans, false) != null) {
            // An instance may have claimed more since.
            strangeId = firstStrange(orphans, true);
        }
        if (strangeId != null) {
            String reason = "not deleted, since this graph never gave out the id " + strangeId
                    + ", so another graph may write to this index. If none does, run repair with --allow-mass-delete";
            orphans.keySet().forEach(id -> reasons.putIfAbsent(id, reason));
        }
        return reasons;
    }

    private @Nullable String firstStrange(Map<String, Difference> orphans, boolean afresh) {
        if (orphans.isEmpty()) {
            return null;
        }
        IssuedIds known = issued(afresh);
        return orphans.values().stream()
                .map(difference -> difference.change.element())
                .filter(element -> !elements.wasGivenOut(element, known))
                .map(Element::toString)
                .findAny()
                .orElse(null);
    }

    private IssuedIds issued(boolean afresh) {
        if (issued == null || afresh) {
            issued = retrier.get(() -> new IssuedIds(graph));
        }
        return issued;
    }

    /** A new graph's ids are much the same as any other's, so it takes the values to tell. */
    private Set<String> documentsOf(Sharer sharer, Map<String, Difference> held) {
        ChangeSet changes = new ChangeSet();
        Map<Element, String> ids = new HashMap<>();
        for (String id : held.keySet()) {
            try {
                Element element = Element.ofDocument(sharer.graph.ids(), id);
                Change change = Change.ofDocuments(element, Set.of(sharer.index.id()), List.of());
                if (!change.indexes(sharer.schema.latest()).isEmpty()
                        && (element.isVertex() || sharer.schema.types().get(element.typeId()) != null)) {
                    changes.add(change);
                    ids.put(element, id);
                }
            } catch (UnreadableException e) {
                // It can have no such element.
            }
        }
        Set<String> theirs = new HashSet<>();
        new ElementReader(sharer.graph, sharer.schema.types())
                .read(changes.inRowOrder(), sharer.schema.latest(), read -> {
                    String id = requireNonNull(ids.get(read.change().element()));
                    if (isTheirs(sharer, read, id, requireNonNull(held.get(id)).kind)) {
                        sharer.proven = true;
                        theirs.add(id);
                    }
                });
        return theirs;
    }

    private boolean isTheirs(Sharer sharer, ElementRead read, String id, Report.Count kind) {
        try {
            Document document = read.documentFor(sharer.index);
            if (document == null || document.isEmpty()) {
                return false;
            }
            if (kind == Report.Count.ORPHANED && sharer.proven) {
                return true;
            }
            StoredDocument called = checker.reader.expected(document, sharer.index);
            StoredDocument actual = checker.fetchFirst(List.of(id)).get(0).asOf(sharer.index);
            return kind == Report.Count.ORPHANED
                    ? called.sharesAValueWith(actual)
                    : called.differences(actual, false).isEmpty();
        } catch (UnreadableException e) {
            return sharer.proven;
        }
    }
}
