package org.janusgraph.cdc.feed;

import org.janusgraph.cdc.config.KafkaSettings;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import java.util.Optional;
import org.janusgraph.cdc.config.Setting;
import org.apache.kafka.common.config.TopicConfig;
import org.janusgraph.cdc.consume.TopicWriter;
import org.janusgraph.cdc.config.WorkerSettings;
/** Keyed by element, so that one element's events keep to one partition. */
final class TopicOutput implements FeedOutput {
    private final TopicWriter writer;

    TopicOutput(WorkerSettings settings) {
        writer = new TopicWriter(settings.kafka(), new NewTopic(settings.text(Setting.FEED_TOPIC), Optional.empty(), Optional.empty())
                .configs(Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(KafkaSettings.MAX_RECORD_BYTES))));
    }

    @Override
    public void write(List<FeedEvent> events) {
        writer.send(events, FeedEvent::key, event -> event.json);
    }

    @Override
    public void close() {
        writer.close();
    }
}
