package org.janusgraph.cdc.testkit.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.janusgraph.cdc.testkit.stack.Elasticsearch;
import org.janusgraph.cdc.testkit.stack.GraphFixture;

/** A graph's Elasticsearch indexes at one moment, so that every run can start from the same ones. */
final class SearchState {
    private static final int BULK_CHARS = 1 << 20;

    private final Elasticsearch search;
    private final Map<String, String> definitions = new TreeMap<>();
    private final Map<String, Map<String, JsonNode>> documents = new TreeMap<>();

    SearchState(GraphFixture fixture) {
        search = fixture.stack().search();
        search.request("GET", fixture.esIndex("*"), null).properties().forEach(index -> {
            definitions.put(
                    index.getKey(),
                    "{\"settings\":{\"number_of_replicas\":0},\"aliases\":{\"%s\":{}},\"mappings\":%s}"
                            .formatted(fixture.indexName(), index.getValue().path("mappings")));
            documents.put(index.getKey(), search.documents(index.getKey()));
        });
    }

    void restore() {
        definitions.forEach((index, definition) -> {
            search.request("DELETE", index, null);
            search.request("PUT", index, definition);
        });
        send(bulksFrom(Map.of()));
        search.request("POST", "/_refresh", null);
    }

    /** How many documents differ from those of an earlier state. */
    long changesSince(SearchState earlier) {
        return actionsFrom(earlier.documents).count();
    }

    /** How long Elasticsearch alone takes to get here from an earlier state, given ready-made requests. */
    Duration timeFrom(SearchState earlier) {
        List<String> bulks = bulksFrom(earlier.documents);
        earlier.restore();
        Stopwatch clock = Stopwatch.createStarted();
        send(bulks);
        return clock.elapsed();
    }

    private Stream<String> actionsFrom(Map<String, Map<String, JsonNode>> earlier) {
        return documents.entrySet().stream().flatMap(index -> {
            Map<String, JsonNode> now = index.getValue();
            Map<String, JsonNode> before = earlier.getOrDefault(index.getKey(), Map.of());
            return Sets.union(now.keySet(), before.keySet()).stream()
                    .filter(id -> !Objects.equals(now.get(id), before.get(id)))
                    .map(id -> {
                        String target =
                                "{\"_index\":\"%s\",\"_id\":%s}".formatted(index.getKey(), TextNode.valueOf(id));
                        return now.containsKey(id)
                                ? "{\"index\":" + target + "}\n" + now.get(id) + "\n"
                                : "{\"delete\":" + target + "}\n";
                    });
        });
    }

    private List<String> bulksFrom(Map<String, Map<String, JsonNode>> earlier) {
        List<StringBuilder> bulks = new ArrayList<>();
        actionsFrom(earlier).forEach(action -> {
            if (bulks.isEmpty() || Iterables.getLast(bulks).length() > BULK_CHARS) {
                bulks.add(new StringBuilder());
            }
            Iterables.getLast(bulks).append(action);
        });
        return bulks.stream().map(StringBuilder::toString).toList();
    }

    private void send(List<String> bulks) {
        bulks.parallelStream()
                .forEach(bulk -> Preconditions.checkState(
                        !search.request("POST", "/_bulk?filter_path=errors", bulk)
                                .path("errors")
                                .asBoolean(),
                        "A bulk request failed"));
    }
}
