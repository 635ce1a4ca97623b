package org.janusgraph.cdc.testkit.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.JanusGraph;

/** A plain in-memory graph built from events alone, as docs/feed.md says to. */
final class FeedReplay {
    private FeedReplay() {}

    /** One line for each vertex, property and edge. */
    static Set<String> of(List<JsonNode> lines) {
        Map<List<String>, JsonNode> latest = new HashMap<>();
        for (JsonNode line : lines) {
            if (line.path("type").asText().equals("mutation")) {
                latest.merge(slotOf(line.path("event")), line, (kept, next) -> time(next) > time(kept) ? next : kept);
            }
        }
        Set<String> graph = new TreeSet<>();
        for (JsonNode line : latest.values()) {
            JsonNode event = line.path("event");
            String uid = event.path("uid").asText();
            if (event.path("operation").asText().equals("del")
                    || event.path("attr").asText().equals("~label")) {
                continue;
            }
            if (event.path("kind").asText().equals("vertex")) {
                JsonNode label = latest.getOrDefault(List.of("vertex", uid, "~label"), MissingNode.getInstance());
                graph.add(uid + " " + label.at("/event/value").asText("vertex"));
            } else {
                Map<String, String> properties = new TreeMap<>();
                event.path("properties")
                        .properties()
                        .forEach(each -> properties.put(
                                each.getKey(), each.getValue().path("value").asText()));
                graph.add(String.join(
                        " ",
                        uid,
                        event.path("attr").asText(),
                        event.path("value").asText(),
                        event.path("relation_id").asText(),
                        properties.toString()));
            }
        }
        return graph;
    }

    /** The same lines, from the real graph. */
    static Set<String> of(JanusGraph source) {
        source.tx().rollback();
        Set<String> graph = new TreeSet<>();
        source.vertices().forEachRemaining(vertex -> {
            graph.add(vertex.id() + " " + vertex.label());
            vertex.properties().forEachRemaining(property -> graph.add(describe(vertex, property, property.value())));
            vertex.edges(Direction.OUT)
                    .forEachRemaining(edge ->
                            graph.add(describe(vertex, edge, edge.inVertex().id())));
        });
        return graph;
    }

    private static String describe(
            Vertex owner, org.apache.tinkerpop.gremlin.structure.Element relation, Object other) {
        Map<String, String> properties = new TreeMap<>();
        relation.properties()
                .forEachRemaining(property ->
                        properties.put(property.key(), property.value().toString()));
        return owner.id() + " " + relation.label() + " " + other + " " + relation.id() + " " + properties;
    }

    private static List<String> slotOf(JsonNode event) {
        List<String> slot = Lists.newArrayList(
                event.path("kind").asText(),
                event.path("uid").asText(),
                event.path("attr").asText());
        switch (event.path("cardinality").asText(event.path("multiplicity").asText())) {
            case "LIST", "MULTI" -> slot.add(event.path("relation_id").asText());
            case "SET", "SIMPLE", "ONE2MANY" -> slot.add(event.path("value").toString());
            default -> {}
        }
        return slot;
    }

    private static long time(JsonNode line) {
        return line.at("/meta/commit_ts").asLong();
    }
}
