package org.janusgraph.cdc.testkit.oracle;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.janusgraph.cdc.testkit.oracle.Difference.Kind;
import org.janusgraph.cdc.testkit.stack.Elasticsearch;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.janusgraph.cdc.testkit.stack.Unchecked;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.graphdb.database.StandardJanusGraph;

/**
 * Compares every document of every mixed index with the graph. It reads through stock JanusGraph and
 * shares no code with the worker, so that one bug cannot hide in both. It empties the graph's schema cache.
 */
public final class Oracle {
    private static final int SHOWN = 10;
    private static final int MAX_VALUE_CHARS = 300;
    private static final Duration PAUSE = Duration.ofMillis(200);

    private Oracle() {}

    /** Only meaningful while nobody writes to the graph. */
    public static List<Difference> differences(JanusGraph graph, GraphFixture fixture) {
        return differences(graph, fixture.stack().search());
    }

    public static List<Difference> differences(JanusGraph graph, Elasticsearch search) {
        return expectation(graph).differences(search);
    }

    public static Expectation expectation(JanusGraph graph) {
        StandardJanusGraph standard = (StandardJanusGraph) graph;
        return new Expectation(ExpectedDocuments.read(standard, IndexDefinitions.read(standard)));
    }

    /** One reading of the graph, to compare with any number of times while the graph stays as it is. */
    public static final class Expectation {
        private final Map<IndexDefinition, Map<String, Document>> documents;

        private Expectation(Map<IndexDefinition, Map<String, Document>> documents) {
            this.documents = documents;
        }

        public long size() {
            return documents.values().stream().mapToLong(Map::size).sum();
        }

        /** @param sources given a mixed index's name, its documents by id */
        public List<Difference> differences(Function<String, Map<String, JsonNode>> sources) {
            List<Difference> differences = new ArrayList<>();
            documents.forEach((index, expected) ->
                    compare(index, expected, new HashMap<>(sources.apply(index.name())), differences));
            differences.sort(Comparator.comparing(Difference::index).thenComparing(Difference::documentId));
            return differences;
        }

        public List<Difference> differences(Elasticsearch search) {
            List<Difference> differences = new ArrayList<>();
            documents.forEach((index, expected) -> compare(index, expected, search, differences));
            differences.sort(Comparator.comparing(Difference::index).thenComparing(Difference::documentId));
            return differences;
        }
    }

    /** A server that is still coming back counts as "not yet". */
    public static void awaitIndexEqualsGraph(JanusGraph graph, GraphFixture fixture, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            // The last look begins after the deadline, however long one look takes.
            boolean last = System.nanoTime() - deadline >= 0;
            try {
                List<Difference> differences = differences(graph, fixture);
                if (differences.isEmpty()) {
                    return;
                }
                if (last) {
                    throw new AssertionError(describe(differences, timeout));
                }
            } catch (RuntimeException e) {
                if (last) {
                    throw new AssertionError("Could not compare the index with the graph", e);
                }
            }
            Poll.sleep(PAUSE);
        }
    }

    private static String describe(List<Difference> differences, Duration waited) {
        return "After %s the index differs from the graph in %d places:%n".formatted(waited, differences.size())
                + differences.stream().limit(SHOWN).map(one -> "  " + one).collect(joining("\n"));
    }

    private static void compare(
            IndexDefinition index, Map<String, Document> expected, Elasticsearch search, List<Difference> out) {
        Path lucene = index.luceneFolder();
        String solr = index.solrCore();
        if (lucene == null && solr == null && !search.exists(index.esIndex())) {
            out.add(new Difference(Kind.NO_INDEX, index.name(), "", index.esIndex() + " does not exist"));
            return;
        }
        Map<String, JsonNode> sources = Unchecked.get(() -> lucene != null
                ? LuceneDocuments.read(index, lucene)
                : solr != null ? SolrDocuments.read(solr) : search.documents(index.esIndex()));
        compare(index, expected, sources, out);
    }

    private static void compare(
            IndexDefinition index,
            Map<String, Document> expected,
            Map<String, JsonNode> sources,
            List<Difference> out) {
        expected.forEach((id, wanted) -> {
            JsonNode source = sources.remove(id);
            Document found = source == null ? Document.EMPTY : Document.fromSource(index, source);
            if (found.isEmpty()) {
                out.add(new Difference(Kind.MISSING, index.name(), id, "the graph has " + brief(wanted.fields())));
            } else if (!found.equals(wanted)) {
                out.add(new Difference(Kind.STALE, index.name(), id, differingFields(wanted, found)));
            }
        });
        sources.forEach((id, source) -> {
            Document found = Document.fromSource(index, source);
            if (!found.isEmpty()) {
                out.add(new Difference(Kind.ORPHANED, index.name(), id, "the index has " + brief(found.fields())));
            }
        });
    }

    private static String differingFields(Document wanted, Document found) {
        TreeSet<String> names = new TreeSet<>(wanted.fields().keySet());
        names.addAll(found.fields().keySet());
        return names.stream()
                .filter(name -> !wanted.values(name).equals(found.values(name)))
                .map(name -> "%s is %s in the graph and %s in the index"
                        .formatted(name, brief(wanted.values(name)), brief(found.values(name))))
                .collect(joining("; "));
    }

    private static String brief(Object value) {
        String text = value.toString();
        return text.length() <= MAX_VALUE_CHARS ? text : text.substring(0, MAX_VALUE_CHARS) + "...";
    }
}
