package org.janusgraph.cdc.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.Topics;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.consume.TopicWriter;
import org.janusgraph.cdc.failure.OutageException;

/** Keyed by element, so that one element's events keep to one partition. */
final class TopicOutput implements FeedOutput {
    /** Any broker takes a record of this size, so only a larger one makes us ask for the limit. */
    private static final int SMALL_BYTES = 16 << 10;

    private final TopicWriter writer;

    TopicOutput(WorkerSettings settings) {
        writer = new TopicWriter(
                settings.kafka(),
                new NewTopic(settings.text(Setting.FEED_TOPIC), Optional.empty(), Optional.empty())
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
                            ? event.json
                            : event.asGap("the event is too large for the feed's topic").json);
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
        return event.key().getBytes(UTF_8).length + event.json.length;
    }

    @Override
    public void close() {
        writer.close();
    }
}
