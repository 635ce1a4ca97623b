package org.janusgraph.cdc.feed;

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
            writer.send(events, FeedEvent::key, event -> event.json);
        } catch (OutageException e) {
            // Each retry would fail alike, and send the other events once more.
            Throwable cause = Throwables.getRootCause(e);
            if (cause instanceof RecordTooLargeException || cause instanceof AuthorizationException) {
                throw new CdcConfigurationException(
                        e.server() + " refuses an event. Check its max.message.bytes and its ACLs: " + e.getMessage(),
                        e);
            }
            throw e;
        }
    }

    @Override
    public void close() {
        writer.close();
    }
}
