package org.janusgraph.cdc.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** One event of the feed. Its JSON is described in docs/feed.md. */
public final class FeedEvent {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String key;
    private final byte[] json;

    /** @param json in UTF-8. It is not copied. */
    public FeedEvent(String key, byte[] json) {
        this.key = key;
        this.json = json;
    }

    /** The {@code uid}, which all events of one element share. Empty if it has none. */
    public String key() {
        return key;
    }

    /** The JSON in UTF-8. It is no copy, so do not change it. */
    public byte[] bytes() {
        return json;
    }

    public JsonNode tree() {
        try {
            return JSON.readTree(json);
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
