package org.janusgraph.cdc.internal.graph;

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
import org.janusgraph.cdc.internal.storage.ScanColumns;
import org.janusgraph.cdc.internal.storage.Storage;
import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.database.serialize.Serializer;
import org.jspecify.annotations.Nullable;

/** Another graph in the same Cassandra cluster. It is only ever read, and through this graph's connection. */
public final class Neighbour {
    private final StoredGraph graph;
    private final Map<String, @Nullable Object> settings;

    private Neighbour(StoredGraph graph, Map<String, @Nullable Object> settings) {
        this.graph = graph;
        this.settings = settings;
    }

    /** Leaves out those that cannot be read, such as for want of a permission. */
    public static List<Neighbour> allOf(StoredGraph own) {
        List<Neighbour> neighbours = new ArrayList<>();
        for (Storage other : own.otherGraphs()) {
            try {

                Map<String, @Nullable Object> settings = settingsOf(other, own.serializer());
                Object partitions =
                        settings.get(ConfigElement.getPath(GraphDatabaseConfiguration.CLUSTER_MAX_PARTITIONS));
                int count = partitions instanceof Integer
                        ? (Integer) partitions
                        : GraphDatabaseConfiguration.CLUSTER_MAX_PARTITIONS.getDefaultValue();
                neighbours.add(new Neighbour(
                        new StoredGraph(other, own.settings(), own.serializer(), new GraphIds(count)), settings));
            } catch (OutageException | UnreadableException e) {
                // Its trouble must not hold up this graph's repair.
            }
        }
        return neighbours;
    }

    private static Map<String, @Nullable Object> settingsOf(Storage storage, Serializer serializer) {
        Map<String, @Nullable Object> settings = new HashMap<>();
        storage.table(GraphDatabaseConfiguration.SYSTEM_PROPERTIES_STORE_NAME)
                .read(
                        List.of(StaticArrayBuffer.of(
                                GraphDatabaseConfiguration.SYSTEM_CONFIGURATION_IDENTIFIER.getBytes(UTF_8))),
                        ScanColumns.ALL,
                        cell -> {
                            String key = UTF_8.decode(cell.entry().getColumn().asByteBuffer())
                                    .toString();
                            if (key.startsWith("index.") || key.startsWith("cluster.")) {
                                settings.put(
                                        key,
                                        UnreadableException.whileParsing(
                                                "setting",
                                                () -> serializer.readClassAndObject(
                                                        cell.entry().getValue().asReadBuffer())));
                            }
                        });
        return settings;
    }

    /** Only its cells, ids and keyspace are its own. */
    public StoredGraph graph() {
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
