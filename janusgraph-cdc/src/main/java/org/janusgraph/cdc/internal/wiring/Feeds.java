package org.janusgraph.cdc.internal.wiring;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.feed.Feed;
import org.janusgraph.cdc.internal.feed.FeedOutput;
import org.janusgraph.cdc.internal.feed.FileOutput;
import org.janusgraph.cdc.internal.feed.Translator;
import org.janusgraph.cdc.internal.feed.kafka.TopicOutput;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.TaskSupervisor;
import org.janusgraph.cdc.internal.source.RecordDecoder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a change feed together, and starts it. */
public final class Feeds {
    private static final Logger LOG = LoggerFactory.getLogger(Feeds.class);

    private Feeds() {}

    /** @param output asked once the settings are found to fit the graph */
    public static TaskSupervisor start(
            GraphConnection connection, WorkerSettings settings, RecordDecoder decoder, Supplier<FeedOutput> output) {
        Retrier retrier = settings.newRetrier(connection.environment);
        KafkaKit kafka = new KafkaKit(connection, settings, decoder);
        Translator translator =
                new Translator(connection.environment, retrier, connection.graph, connection.stored, settings);
        FeedOutput opened = output.get();
        TaskSupervisor running = new Feed(
                        connection.environment,
                        retrier,
                        kafka.newSource(retrier, settings.feedGroupId()),
                        translator,
                        opened)
                .start();
        LOG.info(
                "Following keyspace {} from {}, as group {}",
                connection.graph.name(),
                settings.topics(),
                settings.feedGroupId());
        return running;
    }

    /** The topic or file that the settings name. */
    public static FeedOutput openOutput(WorkerSettings settings, Path directory) {
        if (settings.has(WorkerSettings.FEED_TOPIC) == settings.has(WorkerSettings.FEED_FILE)) {
            throw new CdcConfigurationException(
                    "Set either " + WorkerSettings.FEED_TOPIC + " or " + WorkerSettings.FEED_FILE + ".");
        }
        if (settings.has(WorkerSettings.FEED_TOPIC)) {
            return new TopicOutput(settings);
        }
        String file = settings.text(WorkerSettings.FEED_FILE);
        return file.equals("-") ? FileOutput.standardOutput() : FileOutput.open(directory.resolve(file));
    }
}
