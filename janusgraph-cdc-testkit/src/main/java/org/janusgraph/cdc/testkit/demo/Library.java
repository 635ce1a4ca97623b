package org.janusgraph.cdc.testkit.demo;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.attribute.Text;
import org.janusgraph.core.schema.JanusGraphManagement;

/** The demo's small graph of books. The same class runs on the patched jars and on the stock ones. */
public final class Library implements Consumer<String>, Function<String, List<String>>, AutoCloseable {
    static final String LOAD = "load";
    static final String CHANGE = "change";

    private final JanusGraph graph;

    public Library(String properties) {
        graph = JanusGraphFactory.open(properties);
    }

    /** Runs {@link #LOAD} or {@link #CHANGE}. Only JDK interfaces can cross to the stock class loader. */
    @Override
    public void accept(String step) {
        if (step.equals(LOAD)) {
            defineSchema();
            addBook("Twenty Thousand Leagues Under the Sea", "Jules Verne", 1870);
            addBook("The Sea-Wolf", "Jack London", 1904);
            addBook("Frankenstein", "Mary Shelley", 1818);
        } else {
            addBook("Toilers of the Sea", "Victor Hugo", 1866);
            graph.traversal()
                    .V()
                    .has("isbn", isbn("The Sea-Wolf"))
                    .property("title", "Wolf Larsen")
                    .iterate();
        }
        graph.tx().commit();
    }

    /** The titles of the books that the index finds for a word. */
    @Override
    public List<String> apply(String word) {
        try {
            return graph.traversal()
                    .V()
                    .has("title", Text.textContains(word))
                    .<String>values("title")
                    .order()
                    .toList();
        } finally {
            graph.tx().rollback();
        }
    }

    private void defineSchema() {
        JanusGraphManagement mgmt = graph.openManagement();
        PropertyKey title = mgmt.makePropertyKey("title").dataType(String.class).make();
        PropertyKey name = mgmt.makePropertyKey("name").dataType(String.class).make();
        PropertyKey year = mgmt.makePropertyKey("year").dataType(Integer.class).make();
        mgmt.buildIndex("byIsbn", Vertex.class)
                .addKey(mgmt.makePropertyKey("isbn").dataType(Integer.class).make())
                .buildCompositeIndex();
        mgmt.buildIndex("books", Vertex.class).addKey(title).addKey(name).buildMixedIndex("search");
        mgmt.buildIndex("published", Edge.class)
                .addKey(year)
                .indexOnly(mgmt.makeEdgeLabel("wrote").make())
                .buildMixedIndex("search");
        mgmt.commit();
    }

    private void addBook(String title, String author, int year) {
        Vertex book = graph.addVertex(T.label, "book", "title", title, "isbn", isbn(title));
        graph.addVertex(T.label, "author", "name", author).addEdge("wrote", book, "year", year);
    }

    private static int isbn(String title) {
        return title.hashCode();
    }

    @Override
    public void close() {
        graph.close();
    }
}
