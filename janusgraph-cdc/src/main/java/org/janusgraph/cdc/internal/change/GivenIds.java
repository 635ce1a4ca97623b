package org.janusgraph.cdc.internal.change;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.relations.RelationIdentifier;

/** Reads an element's id in any of the forms in which an application may have it. */
public final class GivenIds {
    private GivenIds() {}

    /**
     * Returns two elements for digits, on a graph where both a number and a String could be meant.
     *
     * @param given an element, its id, or that id as Gremlin and the feed print it
     * @throws IllegalArgumentException if no element of this graph could have that id
     */
    public static List<Element> elementsOf(StoredGraph graph, Object given) {
        Object id = given instanceof org.apache.tinkerpop.gremlin.structure.Element
                ? ((org.apache.tinkerpop.gremlin.structure.Element) given).id()
                : given;
        List<Object> meanings = new ArrayList<>(2);
        if (id instanceof RelationIdentifier) {
            meanings.add(id);
        } else if (id instanceof String && graph.ids().hasDelimiter((String) id)) {
            meanings.add(GraphIds.parseDocumentId((String) id));
        } else if (id instanceof String || id instanceof Number) {
            Long number = Longs.tryParse(id.toString());
            if (number != null && number > 0 && graph.ids().isUserVertexId(number)) {
                meanings.add(number);
            }
            if (id instanceof String && graph.settings().get(GraphDatabaseConfiguration.ALLOW_CUSTOM_VERTEX_ID_TYPES)) {
                meanings.add(id);
            }
        }
        Preconditions.checkArgument(!meanings.isEmpty(), "Not the id of an element of this graph: %s", id);
        return meanings.stream()
                .map(meaning -> Element.of(graph.ids(), meaning))
                .collect(Collectors.toList());
    }
}
