package org.janusgraph.cdc.testkit.workload;

import static org.janusgraph.cdc.testkit.workload.WorkloadSchema.EDGE_LABELS;
import static org.janusgraph.cdc.testkit.workload.WorkloadSchema.INDEXED_KEYS;
import static org.janusgraph.cdc.testkit.workload.WorkloadSchema.RELATION_KEYS;
import static org.janusgraph.cdc.testkit.workload.WorkloadSchema.UNINDEXED_KEYS;
import static org.janusgraph.cdc.testkit.workload.WorkloadSchema.VERTEX_LABELS;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Element;
import org.apache.tinkerpop.gremlin.structure.Property;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.apache.tinkerpop.gremlin.structure.VertexProperty;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.JanusGraphTransaction;
import org.janusgraph.core.JanusGraphVertex;
import org.janusgraph.core.Multiplicity;
import org.janusgraph.core.PropertyKey;

/** The changes within one transaction. Later ones often hit what earlier ones made. */
final class RandomChanges {
    // Few, so that the same elements change again and again.
    private static final int MIN_VERTICES = 8;
    private static final int MAX_VERTICES = 40;

    private final JanusGraphTransaction tx;
    private final Dice dice;
    private final List<Object> vertexIds;
    private final boolean avoidStockDrift;

    /**
     * Stock indexes a LIST value once too often if one transaction removes and adds it, as an update of its
     * meta-properties does. To avoid that, the indexed list only grows or only shrinks.
     */
    private final boolean listsGrow;

    /** They stay in {@code vertexIds} until the commit, which may fail. */
    private final List<Object> removed = new ArrayList<>();

    RandomChanges(JanusGraphTransaction tx, Dice dice, List<Object> vertexIds, boolean avoidStockDrift) {
        this.tx = tx;
        this.dice = dice;
        this.vertexIds = vertexIds;
        this.avoidStockDrift = avoidStockDrift;
        this.listsGrow = dice.oneIn(2);
    }

    void makeOne() {
        switch (dice.below(32)) {
            case 0, 1, 2 -> addVertex();
            case 3, 4, 5, 6, 7, 8, 9 -> setProperty(vertex());
            case 10, 11 -> property().filter(this::mayUpdate).ifPresent(this::update);
            case 12 -> property().filter(this::mayRemove).ifPresent(Element::remove);
            case 13 -> property().filter(this::mayUpdate).ifPresent(this::removeAllProperties);
            case 14 -> removeAllProperties(vertex());
            case 15, 16, 17, 18, 19, 20, 21, 22 -> addEdge();
            case 23, 24, 25, 26 -> edge().ifPresent(this::update);
            case 27, 28 -> edge().ifPresent(Element::remove);
            case 29 -> edge().ifPresent(this::removeAllProperties);
            case 30 -> remove(vertex());
            default -> edge().ifPresent(this::removeBothEndpoints);
        }
    }

    /** A later transaction that meets a unidirected edge to one would take it to exist, and write to a ghost. */
    void forgetRemovedVertices() {
        vertexIds.removeAll(removed);
    }

    private Vertex addVertex() {
        if (vertexIds.size() - removed.size() >= MAX_VERTICES) {
            remove(vertex());
        }
        String label = dice.pick(VERTEX_LABELS);
        Vertex vertex = label.equals(Vertex.DEFAULT_LABEL) ? tx.addVertex() : tx.addVertex(label);
        vertexIds.add(vertex.id());
        for (int left = dice.below(5); left > 0; left--) {
            setProperty(vertex);
        }
        return vertex;
    }

    /** Adds or overwrites, as the key's cardinality has it. */
    private void setProperty(Vertex vertex) {
        boolean indexed = !dice.oneIn(3);
        PropertyKey key = tx.getPropertyKey(dice.pick(indexed ? INDEXED_KEYS : UNINDEXED_KEYS));
        Object value = dice.value(key);
        if (isGuarded(key.name()) && !listsGrow) {
            return;
        }
        if (avoidStockDrift && !indexed && key.cardinality() != Cardinality.LIST) {
            // Stock overwrites such a property unread, and so orphans the old one's document.
            Lists.newArrayList(vertex.properties(key.name())).forEach(Property::remove);
        }
        vertex.property(key.name(), value, relationProperties());
    }

    private void addEdge() {
        Vertex from = vertex();
        Vertex to = dice.oneIn(8) ? from : vertex();
        String label = dice.pick(EDGE_LABELS);
        if (isRemoved(from)) {
            return;
        }
        // Replacing an edge in one transaction reuses its column under a new id.
        Multiplicity multiplicity = tx.getEdgeLabel(label).multiplicity();
        List<Edge> inTheWay = new ArrayList<>();
        from.edges(Direction.OUT, label).forEachRemaining(edge -> {
            if (multiplicity.isUnique(Direction.OUT)
                    || (multiplicity.isConstrained() && edge.inVertex().equals(to))) {
                inTheWay.add(edge);
            }
        });
        inTheWay.forEach(Edge::remove);
        if (multiplicity.isUnique(Direction.IN)) {
            Lists.newArrayList(to.edges(Direction.IN, label)).forEach(Edge::remove);
        }
        from.addEdge(label, to, relationProperties());
    }

    private void update(Element relation) {
        String key = dice.pick(RELATION_KEYS);
        if (dice.oneIn(4)) {
            relation.property(key).remove();
        } else {
            relation.property(key, dice.value(tx.getPropertyKey(key)));
        }
    }

    private void removeAllProperties(Element element) {
        Lists.newArrayList(element.properties()).stream()
                .filter(this::mayRemove)
                .forEach(Property::remove);
    }

    private void removeBothEndpoints(Edge edge) {
        Lists.newArrayList(edge.bothVertices()).forEach(this::remove);
    }

    private void remove(Vertex vertex) {
        if (!isRemoved(vertex)) {
            removed.add(vertex.id());
            vertex.remove();
        }
    }

    private Object[] relationProperties() {
        List<Object> keyValues = new ArrayList<>();
        for (String key : RELATION_KEYS) {
            if (dice.oneIn(2)) {
                keyValues.add(key);
                keyValues.add(dice.value(tx.getPropertyKey(key)));
            }
        }
        return keyValues.toArray();
    }

    private Vertex vertex() {
        while (vertexIds.size() - removed.size() >= MIN_VERTICES) {
            Object id = dice.pick(vertexIds);
            if (removed.contains(id)) {
                continue;
            }
            Vertex vertex = tx.getVertex(id);
            if (vertex != null) {
                return vertex;
            }
            vertexIds.remove(id);
        }
        return addVertex();
    }

    private Optional<VertexProperty<Object>> property() {
        return dice.pickAny(vertex().properties());
    }

    /** JanusGraph refuses to change a unidirected edge whose target this transaction knows to be gone. */
    private Optional<Edge> edge() {
        return dice.pickAny(Iterators.filter(vertex().edges(Direction.OUT), edge -> !isRemoved(edge.inVertex())));
    }

    private boolean mayUpdate(Property<?> property) {
        return !isGuarded(property.key());
    }

    private boolean mayRemove(Property<?> property) {
        return !isGuarded(property.key()) || !listsGrow;
    }

    private boolean isGuarded(String key) {
        return avoidStockDrift && key.equals("scores");
    }

    private static boolean isRemoved(Vertex vertex) {
        return ((JanusGraphVertex) vertex).isRemoved();
    }
}
