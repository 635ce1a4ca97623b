package org.janusgraph.cdc.internal.feed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.RunningTask;
import org.janusgraph.cdc.internal.runtime.TaskSupervisor;
import org.janusgraph.cdc.internal.source.Delivery;
import org.janusgraph.cdc.internal.source.Source;
import org.jspecify.annotations.Nullable;

/** Two tasks: the source's own, and one that translates, writes, and then lets the offsets go. */
public final class Feed {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(4);

    private final TaskSupervisor supervisor;
    private final List<RunningTask> writer = new ArrayList<>();
    private final List<RunningTask> consumer = new ArrayList<>();
    private volatile boolean finishing;
    private final Retrier retrier;
    private final Source source;
    private final Translator translator;
    private final FeedOutput output;

    public Feed(Environment environment, Retrier retrier, Source source, Translator translator, FeedOutput output) {
        this.retrier = retrier;
        this.source = source;
        this.translator = translator;
        this.output = output;
        this.supervisor = new TaskSupervisor(environment, this::shutDown);
    }

    public TaskSupervisor start() {
        supervisor.start(() -> {
            consumer.add(supervisor.spawn("cdc-feed-source", Duration.ZERO, source));
            writer.add(supervisor.spawn("cdc-feed-write", Duration.ZERO, this::writeNext));
        });
        return supervisor;
    }

    private @Nullable Duration writeNext() {
        Delivery delivery = source.take(TICK);
        if (delivery != null) {
            retrier.run(() -> translator.translate(
                    delivery, source::requireRightEvents, events -> retrier.run(() -> output.write(events))));
            delivery.checkpoint().reach();
        }
        return finishing ? null : Duration.ZERO;
    }

    private void shutDown() {
        source.stopReading();
        finishing = true;
        supervisor.join(writer, TIME_TO_STOP);
        retrier.stop();
        source.stop();
        supervisor.join(consumer, TIME_TO_STOP);
        output.close();
    }
}
