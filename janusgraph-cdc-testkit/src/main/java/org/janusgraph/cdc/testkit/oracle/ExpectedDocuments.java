package org.janusgraph.cdc.testkit.oracle;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.janusgraph.core.JanusGraphElement;
import org.janusgraph.core.JanusGraphVertex;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.janusgraph.graphdb.types.system.BaseLabel;

/** Walks the whole graph and builds the documents that each index should hold. Ghost rows contribute nothing. */
final class ExpectedDocuments {
    private static final int VERTICES_PER_TRANSACTION = 500;

    private final StandardJanusGraph graph;
    private final List<IndexDefinition> indexes;
    private final Map<IndexDefinition, Map<String, Document>> documents = new HashMap<>();

    private ExpectedDocuments(StandardJanusGraph graph, List<IndexDefinition> indexes) {
        this.graph = graph;
        this.indexes = indexes;
        indexes.forEach(index -> documents.put(index, new HashMap<>()));
    }

    /** By index, then by document id. No document is empty. */
    static Map<IndexDefinition, Map<String, Document>> read(StandardJanusGraph graph, List<IndexDefinition> indexes) {
        ExpectedDocuments expected = new ExpectedDocuments(graph, indexes);
        Lists.partition(expected.vertexIds(), VERTICES_PER_TRANSACTION).forEach(expected::visit);
        return expected.documents;
    }

    private List<Object> vertexIds() {
        List<Object> ids = new ArrayList<>();
        UncachedRead.run(graph, tx -> {
            tx.vertices().forEachRemaining(vertex -> ids.add(vertex.id()));
        });
        return ids;
    }

    private void visit(List<Object> ids) {
        UncachedRead.run(graph, tx -> {
            List<JanusGraphVertex> vertices = Lists.newArrayList(tx.getVertices(ids.toArray()));
            if (vertices.isEmpty()) {
                return;
            }
            // These fill the transaction's cache, many rows at a time, for the single reads below.
            tx.multiQuery(vertices).properties();
            if (indexes.stream()
                    .anyMatch(index -> index.category() == ElementCategory.VERTEX && index.onlyLabel() != null)) {
                tx.multiQuery(vertices)
                        .types(BaseLabel.VertexLabelEdge)
                        .direction(Direction.OUT)
                        .edges();
            }
            for (JanusGraphVertex vertex : vertices) {
                add(vertex);
                vertex.query().properties().forEach(this::add);
            }
            if (indexes.stream().anyMatch(index -> index.category() == ElementCategory.EDGE)) {
                tx.multiQuery(vertices)
                        .direction(Direction.OUT)
                        .edges()
                        .values()
                        .forEach(edges -> edges.forEach(this::add));
            }
        });
    }

    private void add(JanusGraphElement element) {
        documents.forEach((index, byId) -> {
            Document document = index.covers(element) ? Document.fromElement(index, element) : Document.EMPTY;
            if (!document.isEmpty()) {
                byId.put(IndexRecordUtil.element2String(element), document);
            }
        });
    }
}
