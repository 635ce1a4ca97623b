package org.janusgraph.cdc.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.jspecify.annotations.Nullable;

/** Another graph in the same Cassandra cluster. It is only ever read, and through this graph's connection. */
public final class Neighbour {
    private final GraphConnection graph;
    private final Map<String, @Nullable Object> settings;

    private Neighbour(GraphConnection graph, Map<String, @Nullable Object> settings) {
        this.graph = graph;
        this.settings = settings;
    }

    /** Leaves out those that cannot be read, such as for want of a permission. */
    public static List<Neighbour> allOf(GraphConnection own) {
        List<Neighbour> neighbours = new ArrayList<>();
        for (String keyspace : own.edgestore().keyspacesWithSuchATable()) {
            try {
                if (!keyspace.equals(own.keyspace())) {
                    Map<String, @Nullable Object> settings = settingsOf(own.inKeyspace(keyspace, own.ids()));
                    Object partitions =
                            settings.get(ConfigElement.getPath(GraphDatabaseConfiguration.CLUSTER_MAX_PARTITIONS));
                    int count = partitions instanceof Integer
                            ? (Integer) partitions
                            : GraphDatabaseConfiguration.CLUSTER_MAX_PARTITIONS.getDefaultValue();
                    neighbours.add(new Neighbour(own.inKeyspace(keyspace, new GraphIds(count)), settings));
                }
            } catch (OutageException | UnreadableException e) {
                // Its trouble must not hold up this graph's repair.
            }
        }
        return neighbours;
    }

    private static Map<String, @Nullable Object> settingsOf(GraphConnection graph) {
        Map<String, @Nullable Object> settings = new HashMap<>();
        graph.table(GraphDatabaseConfiguration.SYSTEM_PROPERTIES_STORE_NAME)
                .read(
                        List.of(StaticArrayBuffer.of(
                                GraphDatabaseConfiguration.SYSTEM_CONFIGURATION_IDENTIFIER.getBytes(UTF_8))),
                        CellReader.ALL_COLUMNS,
                        cell -> {
                            String key = UTF_8.decode(cell.entry().getColumn().asByteBuffer())
                                    .toString();
                            if (key.startsWith("index.") || key.startsWith("cluster.")) {
                                settings.put(
                                        key,
                                        UnreadableException.whileParsing(
                                                "setting",
                                                () -> graph.serializer()
                                                        .readClassAndObject(cell.entry()
                                                                .getValue()
                                                                .asReadBuffer())));
                            }
                        });
        return settings;
    }

    /** Only its cells, ids and keyspace are its own. */
    public GraphConnection graph() {
        return graph;
    }

    public Set<String> backingIndexes() {
        return settings.keySet().stream()
                .filter(key -> key.startsWith("index."))
                .map(key -> StringUtils.substringBefore(key.substring("index.".length()), "."))
                .collect(Collectors.toSet());
    }

    /** Null if it has stored none. */
    public @Nullable String indexName(String backingIndex) {
        return Objects.toString(
                settings.get(ConfigElement.getPath(GraphDatabaseConfiguration.INDEX_NAME, backingIndex)), null);
    }
}
