package org.janusgraph.cdc.internal.feed;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.feed.FeedEvent;
import org.jspecify.annotations.Nullable;

/** Writes what every event begins with. Not thread-safe. */
final class Envelope {
    private static final ObjectMapper JSON = new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);

    private final String graph;
    private final ByteArrayBuilder buffer = new ByteArrayBuilder();

    /** Writes the members of {@code event}. */
    interface Body {
        void write(JsonGenerator out) throws IOException;
    }

    Envelope(String graph) {
        this.graph = graph;
    }

    /** @param identity what tells it from the graph's other events of that time, and is the same on every replica */
    FeedEvent wrap(String type, long commitTime, Hasher identity, @Nullable Object uid, Body body) {
        buffer.reset();
        try (JsonGenerator out = JSON.createGenerator(buffer)) {
            out.writeStartObject();
            out.writeObjectFieldStart("meta");
            if (commitTime != 0) {
                out.writeNumberField("commit_ts", commitTime);
            }
            out.writeStringField(
                    "id",
                    identity.putLong(commitTime).putUnencodedChars(graph).hash().toString());
            out.writeStringField("graph", graph);
            out.writeEndObject();
            out.writeStringField("type", type);
            out.writeObjectFieldStart("event");
            body.write(out);
            out.writeEndObject();
            out.writeEndObject();
        } catch (IOException e) {
            throw new UnreadableException("no JSON can be made of it: " + e, e);
        }
        return new FeedEvent(uid == null ? "" : uid.toString(), buffer.toByteArray());
    }

    /** Says that changes are missing from the feed. */
    FeedEvent gap(long time, @Nullable Object uid, String reason) {
        return wrap("gap", time, newIdentity().putUnencodedChars(uid + " " + reason), uid, out -> {
            if (uid != null) {
                writeId(out, "uid", "uid_type", uid);
            }
            out.writeStringField("reason", reason);
        });
    }

    static Hasher newIdentity() {
        return Hashing.murmur3_128().newHasher();
    }

    /** As text, since many readers round a number to 53 bits. */
    static void writeId(JsonGenerator out, String name, String typeName, Object id) throws IOException {
        out.writeStringField(name, id.toString());
        out.writeStringField(typeName, id instanceof String ? "string" : "long");
    }
}
