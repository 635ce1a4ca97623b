package org.janusgraph.cdc.worker;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.common.Signal;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.graph.Heartbeats;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a change flowing through each of this worker's partitions, so that silence means broken capture and never a
 * quiet graph. Which row reaches which partition is up to the connector, so it tries rows until it has one for each.
 */
final class Heartbeat implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
    private static final int MAX_TRIES_PER_BEAT = 64;

    private final Engine engine;
    private final Duration interval;
    private final Duration stall;
    private final Pulse pulse;
    /** A row is forgotten if it stops coming back, as when the topic gains partitions. */
    private final Cache<TopicPartition, byte[]> rows;

    Heartbeat(Engine engine, WorkerSettings settings, Pulse pulse) {
        this.engine = engine;
        this.interval = settings.millis(Setting.HEARTBEAT_MS);
        this.stall = settings.millis(Setting.STALL_MS);
        this.pulse = pulse;
        this.rows = CacheBuilder.newBuilder()
                .expireAfterWrite(interval.multipliedBy(15))
                .build();
    }

    void heard(TopicPartition partition, byte[] row) {
        rows.put(partition, row);
    }

    @Override
    public void run() {
        Heartbeats heartbeats = engine.graph().heartbeats();
        boolean silent = false;
        while (true) {
            engine.retrier().sleep(interval);
            heartbeats.renewal().renewIfDue();
            engine.retrier().run(() -> heartbeats.send(nextRows()));
            if (silent != (pulse.silence().compareTo(stall) > 0)) {
                silent = !silent;
                LOG.warn(
                        silent
                                ? "No heartbeat comes back: capture is down or far behind. Run janusgraph-cdc doctor."
                                : "Heartbeats come back again");
            }
        }
    }

    private List<byte[]> nextRows() {
        Set<TopicPartition> owned = pulse.partitions();
        List<byte[]> next = new ArrayList<>(rows.getAllPresent(owned).values());
        if (next.size() < owned.size()) {
            int partitions =
                    1 + owned.stream().mapToInt(TopicPartition::partition).max().orElse(0);
            ThreadLocalRandom.current()
                    .ints(Math.min(MAX_TRIES_PER_BEAT, 4 * partitions), 0, Signal.ROWS)
                    .forEach(number -> next.add(Signal.row(number)));
        }
        return next;
    }
}
