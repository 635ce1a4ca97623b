package org.janusgraph.cdc.internal.deadletter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.engine.RefusedDocument;
import org.janusgraph.cdc.internal.runtime.Reasons;
import org.janusgraph.cdc.internal.source.RawRecord;
import org.jspecify.annotations.Nullable;

/** A refused document or an unreadable record. Its JSON is a stored format, described in docs/dead-letters.md. */
public final class DeadLetter {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int VERSION = 1;
    private static final int MAX_REASON_CHARS = 1_000;

    /** Keeps a letter within Kafka's default size limit. The original stays findable by its offset. */
    private static final int MAX_RECORD_BYTES = 256 << 10;

    private final JsonNode json;

    private DeadLetter(JsonNode json) {
        this.json = json;
    }

    public static DeadLetter of(RefusedDocument refusal, Instant time) {
        return new DeadLetter(start(time, refusal.reason())
                .put("element", refusal.element().toString())
                .put("document", refusal.element().documentId())
                .put("index", refusal.index()));
    }

    public static DeadLetter of(RawRecord record, UnreadableException cause, Instant time) {
        ObjectNode letter = start(time, String.valueOf(cause.getMessage()));
        ObjectNode copy = letter.putObject("record")
                .put("topic", record.partition.topic())
                .put("partition", record.partition.number())
                .put("offset", record.offset);
        Map.of("key", Optional.ofNullable(record.key), "value", Optional.ofNullable(record.value))
                .forEach((name, bytes) -> bytes.ifPresent(content -> {
                    copy.put(name, Arrays.copyOf(content, Math.min(content.length, MAX_RECORD_BYTES)));
                    if (content.length > MAX_RECORD_BYTES) {
                        copy.put("cut", true);
                    }
                }));
        return new DeadLetter(letter);
    }

    private static ObjectNode start(Instant time, String reason) {
        return JSON.createObjectNode()
                .put("version", VERSION)
                .put("time", time.toString())
                .put("reason", StringUtils.abbreviate(reason, MAX_REASON_CHARS));
    }

    public static DeadLetter parse(byte[] bytes) {
        try {
            JsonNode json = JSON.readTree(bytes);
            if (json.path("version").asInt() == VERSION) {
                return new DeadLetter(json);
            }
            throw new UnreadableException(
                    "dead letter format '" + json.path("version").asText() + "' is unknown to this release");
        } catch (IOException e) {
            throw new UnreadableException("not a dead letter", e);
        }
    }

    /** A copy with no record's content, and no reason that could quote a value. */
    public DeadLetter withoutValues() {
        ObjectNode copy = json.deepCopy();
        copy.put("reason", Reasons.withoutValues(reason()));
        if (copy.has("record")) {
            copy.withObjectProperty("record").remove(List.of("key", "value"));
        }
        return new DeadLetter(copy);
    }

    public String toJson() {
        return json.toString();
    }

    public String time() {
        return json.path("time").asText();
    }

    public String reason() {
        return json.path("reason").asText();
    }

    /** The element's id, or for a record {@code topic-partition@offset}. */
    public String subject() {
        JsonNode record = json.path("record");
        return record.isMissingNode()
                ? json.path("element").asText()
                : record.path("topic").asText() + "-" + record.path("partition") + "@" + record.path("offset");
    }

    /** Null for an unreadable record. */
    public @Nullable String index() {
        return json.path("index").textValue();
    }

    /** Null for an unreadable record. */
    public @Nullable String documentId() {
        return json.path("document").textValue();
    }

    /** The unreadable record's {@code key} or {@code value}. */
    public byte @Nullable [] recordPart(String name) {
        JsonNode part = json.path("record").path(name);
        return part.isMissingNode() ? null : Base64.getDecoder().decode(part.asText());
    }

    /** Letters with the same identity report the same problem. It is their key in the topic. */
    public String identity() {
        return index() == null ? subject() : index() + " " + documentId();
    }
}
