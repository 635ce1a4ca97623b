package org.janusgraph.cdc.internal.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.graphdb.internal.JanusGraphSchemaCategory;

/** The names of keys and labels. A rename shows after {@link #forget}. Not thread-safe. */
public final class SchemaNames {
    private final StoredGraph graph;
    private final TypeCatalog types;
    private final Map<Long, String> names = new HashMap<>();

    public SchemaNames(StoredGraph graph, TypeCatalog types) {
        this.graph = graph;
        this.types = types;
    }

    /** @throws UnreadableException if the graph has no such thing */
    public String of(long id) {
        if (!names.containsKey(id)) {
            load(List.of(id));
        }
        String name = names.get(id);
        if (name == null) {
            throw new UnreadableException("the graph has no key or label with id " + id);
        }
        return name;
    }

    /** The ids by name. */
    public Map<String, Long> all(JanusGraphSchemaCategory category) {
        List<Long> ids = new SchemaList(graph, category).ids();
        load(ids);
        return ids.stream().filter(names::containsKey).collect(Collectors.toMap(names::get, id -> id));
    }

    private void load(List<Long> ids) {
        SchemaRow.read(graph, ids).forEach((id, entries) -> names.put(id, new SchemaRow(id, entries, types).name));
        // It is in the middle of being written or renamed.
        names.values().removeIf(String::isEmpty);
    }

    public void forget() {
        names.clear();
    }
}
