package org.janusgraph.cdc.internal.feed.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.Topics;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.feed.FeedEvent;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.feed.FeedOutput;
import org.janusgraph.cdc.internal.source.kafka.KafkaClients;
import org.janusgraph.cdc.internal.source.kafka.TopicWriter;

/** Keyed by element, so that one element's events keep to one partition. */
public final class TopicOutput implements FeedOutput {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** Any broker takes a record of this size, so only a larger one makes us ask for the limit. */
    private static final int SMALL_BYTES = 16 << 10;

    private final TopicWriter writer;

    public TopicOutput(WorkerSettings settings) {
        writer = new TopicWriter(
                new KafkaClients(settings),
                new NewTopic(settings.text(WorkerSettings.FEED_TOPIC), Optional.empty(), Optional.empty())
                        .configs(Map.of(
                                TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(Topics.MAX_RECORD_BYTES))));
    }

    @Override
    public void write(List<FeedEvent> events) {
        try {
            int largest = events.stream().mapToInt(TopicOutput::size).max().orElse(0);
            send(events, largest <= SMALL_BYTES ? SMALL_BYTES : writer.maxRecordBytes());
        } catch (OutageException e) {
            // Each retry would fail alike, and send the other events once more.
            if (Throwables.getRootCause(e) instanceof AuthorizationException) {
                throw new CdcConfigurationException(
                        e.server() + " refuses an event. Check its ACLs: " + e.getMessage(), e);
            }
            throw e;
        }
    }

    private void send(List<FeedEvent> events, int limit) {
        try {
            writer.send(
                    events,
                    FeedEvent::key,
                    event -> size(event) <= limit
                            ? event.bytes()
                            : asGap(event, "the event is too large for the feed's topic")
                                    .bytes());
        } catch (OutageException e) {
            // The broker did not tell its limit.
            int largest = events.stream()
                    .mapToInt(TopicOutput::size)
                    .filter(size -> size <= limit)
                    .max()
                    .orElse(0);
            if (!(Throwables.getRootCause(e) instanceof RecordTooLargeException) || largest == 0) {
                throw e;
            }
            send(events, largest - 1);
        }
    }

    private static int size(FeedEvent event) {
        return event.key().getBytes(UTF_8).length + event.bytes().length;
    }

    @Override
    public void close() {
        writer.close();
    }

    /** A gap in its place, which names the same element. */
    private static FeedEvent asGap(FeedEvent large, String reason) {
        ObjectNode gap = JSON.createObjectNode();
        ObjectNode event = JSON.createObjectNode();
        // Token by token, so that the large value is skipped and never held.
        try (JsonParser in = JSON.createParser(large.bytes())) {
            for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                String path = in.getParsingContext().pathAsPointer().toString();
                if (token == JsonToken.START_OBJECT && path.equals("/meta")) {
                    gap.set("meta", JSON.readTree(in));
                } else if (token.isScalarValue() && (path.equals("/event/uid") || path.equals("/event/uid_type"))) {
                    event.put(in.currentName(), in.getText());
                }
            }
            gap.put("type", "gap").set("event", event.put("reason", reason));
            return new FeedEvent(large.key(), JSON.writeValueAsBytes(gap));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
