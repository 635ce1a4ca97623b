package org.janusgraph.cdc.write.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.graph.StoredSettings;
import org.janusgraph.cdc.schema.ManagedIndex;

/**
 * Notices that a search index has lost writes. A new or restored index has another identity, and one whose disks were
 * set back has lower sequence numbers. What was last seen of both is kept with the graph.
 */
final class IndexHistory {
    private final SearchClient client;
    private final GraphConnection graph;

    IndexHistory(SearchClient client, GraphConnection graph) {
        this.client = client;
        this.graph = graph;
    }

    /** Returns the index as it is now. The note is read first, so that it is never the newer of the two. */
    Target check(ManagedIndex index, Supplier<Target> look) {
        if (!graph.storedSettings().managedBackingIndexes().contains(index.backingIndex())) {
            return look.get();
        }
        String name = "index " + index.id();
        String before = graph.progressNotes().read().get(name);
        Target target = look.get();
        List<String> words = Splitter.on(' ').splitToList(before == null ? target.identity : before);
        boolean same = words.get(0).equals(target.identity);
        Map<String, String> safeUpTo = new TreeMap<>();
        if (same && words.size() > 1) {
            safeUpTo.putAll(Splitter.on(',').withKeyValueSeparator(':').split(words.get(1)));
        }
        for (Map.Entry<String, JsonNode> shard : primaries(target).entrySet()) {
            // Only writes that every copy has are noted, since a change of primary can undo the others.
            String last = safeUpTo.put(
                    shard.getKey(), shard.getValue().path("global_checkpoint").asText());
            same &= last == null
                    || Long.parseLong(last)
                            <= shard.getValue().path("max_seq_no").asLong();
        }
        if (!same) {
            graph.storedSettings()
                    .requestRepair(
                            index.backingIndex(), "the search index " + target.name + " " + StoredSettings.RESTORED);
        }
        String now = (target.identity + " "
                        + Joiner.on(',').withKeyValueSeparator(':').join(safeUpTo))
                .strip();
        if (!now.equals(before)) {
            graph.progressNotes().write(name, now);
        }
        return target;
    }

    /** The sequence numbers by shard. A closed index has none. */
    private Map<String, JsonNode> primaries(Target target) {
        JsonNode stats = client.send(
                        "GET",
                        SearchClient.path(target.concreteName, "_stats", "docs"),
                        Map.of(
                                "level",
                                "shards",
                                "filter_path",
                                "indices.*.shards.*.routing,indices.*.shards.*.seq_no"),
                        null,
                        400,
                        403,
                        404)
                .body;
        Map<String, JsonNode> primaries = new HashMap<>();
        stats.findPath("shards")
                .properties()
                .forEach(shard -> shard.getValue().forEach(copy -> {
                    if (copy.at("/routing/primary").asBoolean()
                            && copy.at("/routing/state").asText().equals("STARTED")
                            && copy.has("seq_no")) {
                        primaries.put(shard.getKey(), copy.get("seq_no"));
                    }
                }));
        return primaries;
    }
}
