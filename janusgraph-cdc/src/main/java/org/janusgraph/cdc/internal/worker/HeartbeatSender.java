package org.janusgraph.cdc.internal.worker;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.source.Partition;
import org.janusgraph.cdc.internal.storage.HeartbeatWriter;
import org.janusgraph.cdc.patch.core.Signal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a change flowing through each of this worker's partitions, so that silence means broken capture and never a
 * quiet graph. Which row reaches which partition is up to the connector, so it tries rows until it has one for each.
 */
public final class HeartbeatSender implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(HeartbeatSender.class);
    private static final int MAX_TRIES_PER_BEAT = 64;

    private final Environment environment;
    private final Retrier retrier;
    private final HeartbeatWriter writer;

    private final Duration interval;
    private final Duration stall;
    private final LagTracker lagTracker;
    /** A row is forgotten if it stops coming back, as when the topic gains partitions. */
    private final Cache<Partition, byte[]> rows;

    private boolean silent;

    public HeartbeatSender(
            Environment environment,
            Retrier retrier,
            HeartbeatWriter writer,
            WorkerSettings settings,
            LagTracker lagTracker) {
        this.environment = environment;
        this.retrier = retrier;
        this.writer = writer;

        this.interval = settings.millis(WorkerSettings.HEARTBEAT_MS);
        this.stall = settings.millis(WorkerSettings.STALL_MS);
        this.lagTracker = lagTracker;
        this.rows = CacheBuilder.newBuilder()
                .ticker(environment.ticker())
                .expireAfterWrite(interval.multipliedBy(15))
                .build();
    }

    public void heard(Partition partition, byte[] row) {
        rows.put(partition, row);
    }

    @Override
    public Duration step() {
        writer.keepWritesCaptured();
        retrier.run(() -> writer.send(nextRows()));
        if (silent != (lagTracker.silence().compareTo(stall) > 0)) {
            silent = !silent;
            LOG.warn(
                    silent
                            ? "No heartbeat comes back: capture is down or far behind. Run janusgraph-cdc doctor."
                            : "Heartbeats come back again");
        }
        return interval;
    }

    private List<byte[]> nextRows() {
        Set<Partition> owned = lagTracker.partitions();
        List<byte[]> next = new ArrayList<>(rows.getAllPresent(owned).values());
        if (next.size() < owned.size()) {
            int partitions =
                    1 + owned.stream().mapToInt(Partition::number).max().orElse(0);
            environment
                    .random()
                    .ints(Math.min(MAX_TRIES_PER_BEAT, 4 * partitions), 0, Signal.ROWS)
                    .forEach(number -> next.add(Signal.row(number)));
        }
        return next;
    }
}
