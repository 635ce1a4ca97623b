package org.janusgraph.cdc.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Streams;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.janusgraph.cdc.failure.Reasons;

/** What a scan found and did, by index. Thread-safe. Its JSON is described in docs/repair.md. */
public final class Report {
    private static final int EXAMPLES_PER_KIND = 5;

    private final ObjectNode indexes;

    /** What is counted. */
    public enum Count {
        /** Documents that the graph calls for. */
        EXPECTED,
        /** Documents that the index has. A backfill does not count them. */
        HELD,
        MISSING,
        STALE,
        ORPHANED,
        /** Documents written or deleted. */
        WRITTEN,
        /** Unreadable, refused or perhaps another graph's, and so left as they were. An index can fail as a whole too. */
        FAILED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One element or document that a count stands for. Only the reason for a failure can quote a value. */
    public static final class Example {
        private final JsonNode json;

        private Example(JsonNode json) {
            this.json = json;
        }

        @Override
        public String toString() {
            return json.path("kind").asText() + " " + json.path("element").asText() + ": "
                    + json.path("detail").asText();
        }
    }

    public Report() {
        this(JsonNodeFactory.instance.objectNode());
    }

    Report(ObjectNode indexes) {
        this.indexes = indexes;
    }

    synchronized void add(String index, Count count, long more) {
        ObjectNode counts = indexes.withObjectProperty(index);
        for (Count each : Count.values()) {
            counts.put(each.label(), counts.path(each.label()).asLong() + (each == count ? more : 0));
        }
    }

    synchronized void add(String index, Count count, Object element, String detail) {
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
        add(index, Count.FAILED, "the index", reason);
    }

    /** Takes the failures of a second pass, for the indexes in which the first found none that could be the same. */
    synchronized void addFirstFailures(Report second) {
        for (String index : second.indexes()) {
            if (second.isIncomplete(index)) {
                markIncomplete(index);
            }
            if (count(index, Count.FAILED) == 0) {
                add(index, Count.FAILED, second.count(index, Count.FAILED));
                second.failures(index).forEach(example -> addExample(index, example.json));
            }
        }
    }

    /** The examples of that kind. */
    public List<Example> failures(String index) {
        return examples(index).stream()
                .filter(example -> example.json.path("kind").asText().equals(Count.FAILED.label()))
                .collect(Collectors.toList());
    }

    /** Some of the graph could not even be listed. */
    synchronized void markIncomplete(String index) {
        indexes.withObjectProperty(index).put("incomplete", true);
    }

    /** False if elements may have been passed by that are not even counted as failed. */
    public synchronized boolean isComplete() {
        return indexes().stream().noneMatch(this::isIncomplete);
    }

    private synchronized boolean isIncomplete(String index) {
        return indexes.path(index).has("incomplete");
    }

    /** A copy in which no reason for a failure can quote a property value. */
    public synchronized Report withoutValues() {
        ObjectNode copy = indexes.deepCopy();
        copy.forEach(index -> index.path("examples")
                .forEach(example -> ((ObjectNode) example)
                        .put(
                                "detail",
                                Reasons.withoutValues(example.path("detail").asText()))));
        return new Report(copy);
    }

    private void addExample(String index, JsonNode example) {
        ArrayNode examples = indexes.withObjectProperty(index).withArrayProperty("examples");
        if (Collections.frequency(examples.findValues("kind"), example.path("kind")) < EXAMPLES_PER_KIND) {
            examples.add(example);
        }
    }

    public synchronized void addAll(Report other) {
        for (String index : other.indexes()) {
            Stream.of(Count.values()).forEach(count -> add(index, count, other.count(index, count)));
            if (other.isIncomplete(index)) {
                markIncomplete(index);
            }
            other.examples(index).forEach(example -> addExample(index, example.json));
        }
    }

    public synchronized SortedSet<String> indexes() {
        return ImmutableSortedSet.copyOf(indexes.fieldNames());
    }

    public synchronized long count(String index, Count count) {
        return indexes.path(index).path(count.label()).asLong();
    }

    public long total(Count count) {
        return indexes().stream().mapToLong(index -> count(index, count)).sum();
    }

    /** Missing, stale and orphaned documents together, whether or not they were then repaired. */
    public long drift() {
        return total(Count.MISSING) + total(Count.STALE) + total(Count.ORPHANED);
    }

    /** Each kind as a share of the side on which it is found, which holds for a sample too. */
    public double driftPercent() {
        return 100.0 * (total(Count.MISSING) + total(Count.STALE)) / Math.max(1, total(Count.EXPECTED))
                + 100.0 * total(Count.ORPHANED) / Math.max(1, total(Count.HELD));
    }

    public String summary() {
        return Stream.of(Count.values())
                .filter(count -> count == Count.EXPECTED || (count != Count.HELD && total(count) > 0))
                .map(count -> String.format(Locale.ROOT, "%,d %s", total(count), count.label()))
                .collect(Collectors.joining(", "));
    }

    public synchronized List<Example> examples(String index) {
        return Streams.stream(indexes.path(index).path("examples"))
                .map(Example::new)
                .collect(Collectors.toList());
    }

    public synchronized JsonNode toJson() {
        return indexes.deepCopy();
    }

    @Override
    public String toString() {
        return toJson().toString();
    }
}
