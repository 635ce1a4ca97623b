package org.janusgraph.cdc.testkit.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.patch.core.Signal;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.time.TimestampProviders;
import org.jspecify.annotations.Nullable;

/** A topic and its consumer group, in memory. */
final class EventLog {
    static final int PARTITIONS = 3;
    private static final Duration SESSION = Duration.ofSeconds(3);

    /** What the group has committed for a partition. */
    record Committed(long offset, long stamp) {}

    private record Event(Cells.Write write, long writeTime) implements CellEvent {
        @Override
        public byte[] row() {
            return write.row().as(StaticBuffer.ARRAY_FACTORY);
        }

        @Override
        public byte[] column() {
            return write.column().as(StaticBuffer.ARRAY_FACTORY);
        }

        @Override
        public byte @Nullable [] value() {
            return write.value() == null ? null : write.value().as(StaticBuffer.ARRAY_FACTORY);
        }

        @Override
        public @Nullable String keyspace() {
            return null;
        }

        @Override
        public @Nullable String table() {
            return null;
        }
    }

    private final Scheduler scheduler;
    private final List<List<CellEvent>> partitions =
            Stream.<List<CellEvent>>generate(ArrayList::new).limit(PARTITIONS).toList();
    private final int[] first = new int[PARTITIONS];
    private final int[] endOfChanges = new int[PARTITIONS];
    private final Committed[] committed = new Committed[PARTITIONS];
    /** With when each was last heard of. */
    private final Map<Object, Long> members = new LinkedHashMap<>();

    EventLog(Scheduler scheduler) {
        this.scheduler = scheduler;
        Arrays.fill(committed, new Committed(0, 0));
    }

    /** Returns its write time. */
    long append(Cells.Write write) {
        int partition =
                Math.floorMod(31 * write.row().hashCode() + write.column().hashCode(), PARTITIONS);
        Event event = new Event(write, TimestampProviders.MICRO.getTime(scheduler.now()));
        partitions.get(partition).add(event);
        if (!Signal.HEARTBEAT.isIn(event.column())) {
            endOfChanges[partition] = end(partition);
        }
        return event.writeTime();
    }

    /** As retention does, whether or not they were read. */
    void deleteAll(int partition) {
        first[partition] = end(partition);
    }

    int first(int partition) {
        return first[partition];
    }

    int end(int partition) {
        return partitions.get(partition).size();
    }

    List<CellEvent> read(int partition, int from, int to) {
        return List.copyOf(partitions.get(partition).subList(from, to));
    }

    /** Returns the partitions that it owns. */
    List<Integer> join(Object member) {
        members.put(member, scheduler.nanos());
        members.values().removeIf(heard -> scheduler.nanos() - heard > SESSION.toNanos());
        int place = List.copyOf(members.keySet()).indexOf(member);
        return IntStream.range(0, PARTITIONS)
                .filter(partition -> partition % members.size() == place)
                .boxed()
                .toList();
    }

    void leave(Object member) {
        members.remove(member);
    }

    Committed committed(int partition) {
        return committed[partition];
    }

    void commit(int partition, Committed progress) {
        committed[partition] = progress;
    }

    boolean isConsumed() {
        return IntStream.range(0, PARTITIONS)
                .allMatch(partition -> committed[partition].offset() >= endOfChanges[partition]);
    }

    long latestStamp() {
        return Stream.of(committed).mapToLong(Committed::stamp).max().orElseThrow();
    }
}
