package org.janusgraph.cdc.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.janusgraph.cdc.internal.runtime.Reasons;

/** What a scan found and did, by index. Its JSON is described in docs/repair.md. */
public final class Report {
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

        private final String label = name().toLowerCase(Locale.ROOT);

        public String label() {
            return label;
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

    /** @param json as {@link #toJson} returns it */
    public Report(JsonNode json) {
        this.indexes = json.deepCopy();
    }

    /** False if elements may have been passed by that are not even counted as failed. */
    public boolean isComplete() {
        return indexes().stream().noneMatch(index -> indexes.path(index).has("incomplete"));
    }

    /** A copy in which no reason for a failure can quote a property value. */
    public Report withoutValues() {
        ObjectNode copy = indexes.deepCopy();
        copy.forEach(index -> index.path("examples")
                .forEach(example -> ((ObjectNode) example)
                        .put(
                                "detail",
                                Reasons.withoutValues(example.path("detail").asText()))));
        return new Report(copy);
    }

    public SortedSet<String> indexes() {
        return ImmutableSortedSet.copyOf(indexes.fieldNames());
    }

    public long count(String index, Count count) {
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

    public List<Example> examples(String index) {
        return Streams.stream(indexes.path(index).path("examples"))
                .map(Example::new)
                .collect(Collectors.toList());
    }

    /** The examples of that kind. */
    public List<Example> failures(String index) {
        return examples(index).stream()
                .filter(example -> example.json.path("kind").asText().equals(Count.FAILED.label()))
                .collect(Collectors.toList());
    }

    public JsonNode toJson() {
        return indexes.deepCopy();
    }

    @Override
    public String toString() {
        return toJson().toString();
    }
}
