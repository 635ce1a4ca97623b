package org.janusgraph.cdc.internal.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import java.util.Collections;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.janusgraph.cdc.audit.Report;

/** Counts what a scan finds and does, in the JSON of a {@link Report}. Thread-safe. */
final class Tally {
    private static final int EXAMPLES_PER_KIND = 5;

    private final ObjectNode indexes = JsonNodeFactory.instance.objectNode();

    synchronized void add(String index, Report.Count count, long more) {
        ObjectNode counts = indexes.withObjectProperty(index);
        if (!counts.has(count.label())) {
            Stream.of(Report.Count.values()).forEach(each -> counts.put(each.label(), 0L));
        }
        counts.put(count.label(), counts.path(count.label()).asLong() + more);
    }

    synchronized void add(String index, Report.Count count, Object element, String detail) {
        add(index, count, 1);
        addExample(
                index,
                indexes.objectNode()
                        .put("kind", count.label())
                        .put("element", element.toString())
                        .put("detail", detail));
    }

    /** Counts one failure that is about no single document. */
    void failIndex(String index, String reason) {
        add(index, Report.Count.FAILED, "the index", reason);
    }

    /** Takes the failures of a second pass, for the indexes in which the first found none that could be the same. */
    synchronized void addFirstFailures(Tally second) {
        second.report().toJson().properties().forEach(index -> {
            boolean first = count(index.getKey(), Report.Count.FAILED) == 0;
            addPart(index.getKey(), index.getValue(), count -> first && count == Report.Count.FAILED);
        });
    }

    /** Some of the graph could not even be listed. */
    synchronized void markIncomplete(String index) {
        indexes.withObjectProperty(index).put("incomplete", true);
    }

    private void addExample(String index, JsonNode example) {
        ArrayNode examples = indexes.withObjectProperty(index).withArrayProperty("examples");
        if (Collections.frequency(examples.findValues("kind"), example.path("kind")) < EXAMPLES_PER_KIND) {
            examples.add(example);
        }
    }

    void addAll(Tally other) {
        addAll(other.report());
    }

    synchronized void addAll(Report other) {
        other.toJson().properties().forEach(index -> addPart(index.getKey(), index.getValue(), count -> true));
    }

    private void addPart(String index, JsonNode other, Predicate<Report.Count> wanted) {
        Stream.of(Report.Count.values()).filter(wanted).forEach(count -> {
            add(index, count, other.path(count.label()).asLong());
            Streams.stream(other.path("examples"))
                    .filter(example -> example.path("kind").asText().equals(count.label()))
                    .forEach(example -> addExample(index, example));
        });
        if (other.has("incomplete")) {
            markIncomplete(index);
        }
    }

    synchronized long count(String index, Report.Count count) {
        return indexes.path(index).path(count.label()).asLong();
    }

    synchronized Report report() {
        return new Report(indexes);
    }
}
