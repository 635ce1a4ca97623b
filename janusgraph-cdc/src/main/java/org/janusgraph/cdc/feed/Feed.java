package org.janusgraph.cdc.feed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.consume.ConsumeLoop;
import org.janusgraph.cdc.consume.Delivery;
import org.janusgraph.cdc.decode.RecordDecoder;
import org.janusgraph.cdc.failure.Crew;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.graph.GraphConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Two threads: the worker's consume loop, and one that translates, writes, and then lets the offsets go. */
public final class Feed {
    private static final Logger LOG = LoggerFactory.getLogger(Feed.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(4);

    private final Retrier retrier;
    private final Translator translator;
    private final ConsumeLoop source;
    private final FeedOutput output;
    private final Crew crew = new Crew(this::shutDown);
    private final List<Thread> writer = new ArrayList<>();
    private final List<Thread> consumer = new ArrayList<>();
    private volatile boolean finishing;

    private Feed(GraphConnection graph, WorkerSettings settings, RecordDecoder decoder, Supplier<FeedOutput> output) {
        retrier = settings.newRetrier();
        translator = new Translator(graph, settings, decoder, retrier);
        this.output = output.get();
        source = new ConsumeLoop(settings, settings.feedGroupId(), retrier);
    }

    /** @param output asked once the settings are found to fit the graph */
    public static Crew start(
            GraphConnection graph, WorkerSettings settings, RecordDecoder decoder, Supplier<FeedOutput> output) {
        Feed feed = new Feed(graph, settings, decoder, output);
        feed.crew.start(() -> {
            feed.consumer.add(feed.crew.spawn("cdc-feed-consume", feed.source));
            feed.writer.add(feed.crew.spawn("cdc-feed-write", feed::writeUntilStopped));
        });
        LOG.info(
                "Following keyspace {} from {}, as group {}",
                graph.keyspace(),
                settings.topics(),
                settings.feedGroupId());
        return feed.crew;
    }

    private void writeUntilStopped() {
        while (!finishing) {
            Delivery delivery = source.take(TICK);
            if (delivery != null) {
                retrier.run(() -> translator.translate(delivery, events -> retrier.run(() -> output.write(events))));
                delivery.checkpoint().reach();
            }
        }
    }

    private void shutDown() {
        source.stopReading();
        finishing = true;
        Crew.join(writer, TIME_TO_STOP);
        retrier.stop();
        source.stop();
        Crew.join(consumer, TIME_TO_STOP);
        output.close();
    }
}
