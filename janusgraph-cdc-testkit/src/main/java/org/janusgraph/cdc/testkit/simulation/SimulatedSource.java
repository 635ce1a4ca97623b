package org.janusgraph.cdc.testkit.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.source.Delivery;
import org.janusgraph.cdc.internal.source.Partition;
import org.janusgraph.cdc.internal.source.PartitionProgress;
import org.janusgraph.cdc.internal.source.Position;
import org.janusgraph.cdc.internal.source.RawRecord;
import org.janusgraph.cdc.internal.source.Source;
import org.jspecify.annotations.Nullable;

/** One consumer of the {@link EventLog}. It hears of a new owner only at its next step, so two can work on one partition. */
final class SimulatedSource implements Source {
    private final Map<Integer, PartitionProgress> owned = new TreeMap<>();
    private final int[] next = new int[EventLog.PARTITIONS];
    private Map<Partition, PartitionProgress> partitions = Map.of();
    private boolean reading = true;
    private boolean open = true;
    private boolean rewind;
    private final Scheduler scheduler;
    private final WorkerProcess process;
    private final EventLog log;

    SimulatedSource(Scheduler scheduler, WorkerProcess process, EventLog log) {
        this.scheduler = scheduler;
        this.process = process;
        this.log = log;
    }

    @Override
    public @Nullable Duration step() {
        List<Integer> mine = log.join(this);
        owned.keySet().retainAll(mine);
        owned.forEach((number, progress) -> {
            if (progress.needsCommit()) {
                log.commit(number, new EventLog.Committed(progress.done().offset, progress.stamp()));
                progress.committed(progress.done().offset, progress.stamp());
                scheduler.note(process.name + " commits " + number + "@" + progress.done().offset);
            }
        });
        if (!open) {
            log.leave(this);
            owned.clear();
            partitions = Map.of();
            return null;
        }
        for (int number : mine) {
            PartitionProgress progress = owned.get(number);
            EventLog.Committed committed = log.committed(number);
            if (progress == null) {
                follow(
                        number,
                        new PartitionProgress(
                                process,
                                new Partition("simulated", number),
                                new Position(committed.offset(), Position.NO_EPOCH),
                                committed.stamp()));
            } else if (rewind && progress.isHeld()) {
                follow(number, progress.restarted());
            }
        }
        rewind = false;
        if (!Iterables.elementsEqual(owned.values(), partitions.values())) {
            partitions = Maps.uniqueIndex(owned.values(), PartitionProgress::partition);
        }
        return Duration.ofMillis(100);
    }

    private void follow(int number, PartitionProgress progress) {
        owned.put(number, progress);
        next[number] = (int) progress.done().offset;
    }

    /** Some partitions, and some of what each has. It never waits: its caller is simply asked again later. */
    @Override
    public @Nullable Delivery take(Duration timeout) {
        Delivery delivery = new Delivery();
        owned.forEach((number, progress) -> {
            if (reading && next[number] < log.end(number) && !scheduler.oneIn(3)) {
                fill(delivery, number, progress);
            }
        });
        delivery.setBacklog(owned.values().stream().anyMatch(PartitionProgress::hasUnread));
        return delivery.isEmpty() ? null : delivery;
    }

    private void fill(Delivery delivery, int number, PartitionProgress progress) {
        if (next[number] < log.first(number)) {
            next[number] = log.first(number);
            delivery.addGap(progress, next[number], "events were deleted unread");
            return;
        }
        int from = next[number];
        int to = Math.min(log.end(number), from + 1 + scheduler.random.nextInt(60));
        List<CellEvent> events = log.read(number, from, to);
        next[number] = to;
        progress.sawEnd(log.end(number), to);
        delivery.add(progress, events.size(), new Position(to, Position.NO_EPOCH), handler -> {
            for (int i = 0; i < events.size(); i++) {
                RawRecord record = new RawRecord(progress.partition(), (long) from + i, null, null);
                try {
                    handler.event(record, events.get(i));
                } catch (UnreadableException e) {
                    handler.unreadable(record, e);
                }
            }
        });
    }

    @Override
    public void rewind() {
        rewind = true;
    }

    @Override
    public Map<Partition, PartitionProgress> partitions() {
        return partitions;
    }

    @Override
    public boolean ownsShare(int number) {
        return owned.containsKey(number % EventLog.PARTITIONS);
    }

    @Override
    public void stopReading() {
        reading = false;
    }

    @Override
    public void stop() {
        open = false;
    }
}
