package org.janusgraph.cdc.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;

/** One event of the feed. Its JSON is described in docs/feed.md. */
public final class FeedEvent {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String key;
    final byte[] json;

    FeedEvent(String key, byte[] json) {
        this.key = key;
        this.json = json;
    }

    /** The {@code uid}, which all events of one element share. Empty if it has none. */
    public String key() {
        return key;
    }

    public JsonNode tree() {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A gap in its place, which names the same element. */
    FeedEvent asGap(String reason) {
        ObjectNode gap = JSON.createObjectNode();
        ObjectNode event = JSON.createObjectNode();
        // Token by token, so that the large value is skipped and never held.
        try (JsonParser in = JSON.createParser(json)) {
            for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                String path = in.getParsingContext().pathAsPointer().toString();
                if (token == JsonToken.START_OBJECT && path.equals("/meta")) {
                    gap.set("meta", JSON.readTree(in));
                } else if (token.isScalarValue() && (path.equals("/event/uid") || path.equals("/event/uid_type"))) {
                    event.put(in.currentName(), in.getText());
                }
            }
            gap.put("type", "gap").set("event", event.put("reason", reason));
            return new FeedEvent(key, JSON.writeValueAsBytes(gap));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One line of JSON, without its line end. */
    @Override
    public String toString() {
        return new String(json, UTF_8);
    }
}
