package org.janusgraph.cdc.testkit.workload;

import java.util.List;
import java.util.Locale;
import org.apache.tinkerpop.gremlin.process.traversal.Order;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Element;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphVertexProperty;
import org.janusgraph.core.Multiplicity;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.schema.ConsistencyModifier;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.core.schema.JanusGraphManagement.IndexBuilder;
import org.janusgraph.core.schema.Mapping;
import org.janusgraph.graphdb.types.StandardEdgeLabelMaker;

/** A schema with every way in which JanusGraph lays out a relation. Labels are named after what they exercise. */
final class WorkloadSchema {
    static final List<String> VERTEX_LABELS = List.of("person", "place", "vertex");
    static final List<String> EDGE_LABELS = List.of(
            "multi",
            "simple",
            "one2many",
            "many2one",
            "one2one",
            "sortedAsc",
            "sortedDesc",
            "signed",
            "centric",
            "centricSimple",
            "unidirected",
            "unidirectedMany2one",
            "forked");

    /** In a vertex index. */
    static final List<String> INDEXED_KEYS = List.of("name", "age", "tags", "scores");

    /** In no index themselves, though their meta-properties are. SINGLE, SET and LIST. */
    static final List<String> UNINDEXED_KEYS = List.of("note", "marks", "visits");

    /** On edges and on vertex properties. "rank" is the sort key, and "remark" is in no index. */
    static final List<String> RELATION_KEYS = List.of("rank", "weight", "source", "remark");

    private final JanusGraphManagement management;

    private WorkloadSchema(JanusGraphManagement management) {
        this.management = management;
    }

    static void define(JanusGraph graph) {
        WorkloadSchema schema = new WorkloadSchema(graph.openManagement());
        schema.management.makeVertexLabel("person").make();
        schema.management.makeVertexLabel("place").make();
        schema.defineKeys();
        schema.defineEdgeLabels();
        schema.defineIndexes();
        schema.management.commit();
    }

    private void defineKeys() {
        makeKey("name", String.class, Cardinality.SINGLE);
        makeKey("age", Integer.class, Cardinality.SINGLE);
        makeKey("tags", String.class, Cardinality.SET);
        makeKey("scores", Integer.class, Cardinality.LIST);
        makeKey("note", String.class, Cardinality.SINGLE);
        makeKey("marks", String.class, Cardinality.SET);
        makeKey("visits", Integer.class, Cardinality.LIST);
        makeKey("rank", Integer.class, Cardinality.SINGLE);
        makeKey("weight", Double.class, Cardinality.SINGLE);
        makeKey("source", String.class, Cardinality.SINGLE);
        makeKey("remark", String.class, Cardinality.SINGLE);
        management.buildPropertyIndex(key("scores"), "scoresByRank", Order.desc, key("rank"));
    }

    private void defineEdgeLabels() {
        for (Multiplicity multiplicity : Multiplicity.values()) {
            label(multiplicity.name().toLowerCase(Locale.ROOT))
                    .multiplicity(multiplicity)
                    .make();
        }
        label("sortedAsc").sortKey(key("rank")).make();
        label("sortedDesc")
                .sortKey(key("rank"))
                .sortOrder(org.janusgraph.graphdb.internal.Order.DESC)
                .make();
        label("signed").signature(key("weight"), key("source")).make();
        management.buildEdgeIndex(label("centric").make(), "byRank", Direction.BOTH, Order.desc, key("rank"));
        management.buildEdgeIndex(
                label("centricSimple").multiplicity(Multiplicity.SIMPLE).make(),
                "simpleByRank",
                Direction.OUT,
                Order.asc,
                key("rank"));
        label("unidirected").unidirected().make();
        label("unidirectedMany2one")
                .unidirected()
                .multiplicity(Multiplicity.MANY2ONE)
                .make();
        management.setConsistency(label("forked").make(), ConsistencyModifier.FORK);
    }

    private void defineIndexes() {
        build(index("vertices", Vertex.class, "age", "scores")
                .addKey(key("name"), Mapping.TEXTSTRING.asParameter())
                .addKey(key("tags"), Mapping.STRING.asParameter()));
        build(index("people", Vertex.class, "age", "tags").indexOnly(management.getVertexLabel("person")));
        build(index("edges", Edge.class, "rank", "weight"));
        build(index("simpleEdges", Edge.class, "source").indexOnly(management.getEdgeLabel("simple")));
        build(index("properties", JanusGraphVertexProperty.class, "rank", "source"));
        build(index("notes", JanusGraphVertexProperty.class, "weight").indexOnly(key("note")));
    }

    private void makeKey(String name, Class<?> type, Cardinality cardinality) {
        management.makePropertyKey(name).dataType(type).cardinality(cardinality).make();
    }

    private PropertyKey key(String name) {
        return management.getPropertyKey(name);
    }

    private StandardEdgeLabelMaker label(String name) {
        return (StandardEdgeLabelMaker) management.makeEdgeLabel(name);
    }

    private IndexBuilder index(String name, Class<? extends Element> type, String... keys) {
        IndexBuilder index = management.buildIndex(name, type);
        for (String key : keys) {
            index.addKey(key(key));
        }
        return index;
    }

    private static void build(IndexBuilder index) {
        index.buildMixedIndex(GraphFixture.BACKING_INDEX);
    }
}
