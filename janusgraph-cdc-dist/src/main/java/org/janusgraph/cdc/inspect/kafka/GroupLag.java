package org.janusgraph.cdc.inspect.kafka;

import com.google.common.primitives.Longs;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.inspect.WorkerSetup;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.worker.Lag;
import org.janusgraph.cdc.patch.core.Signal;
import org.janusgraph.diskstorage.util.time.TimestampProvider;
import org.jspecify.annotations.Nullable;

/**
 * How far the workers' group is behind, as Kafka shows it.
 *
 * @param events those that are not finished. Heartbeats with no other event behind them do not count.
 * @param time null while there is no record to tell by
 */
public record GroupLag(
        boolean topicExists, long events, @Nullable Duration time) {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    public static GroupLag read(KafkaView kafka, WorkerSetup configuration, TimestampProvider clock) {
        Duration heartbeat = configuration.settings().millis(WorkerSettings.HEARTBEAT_MS);
        Map<TopicPartition, Long> firsts = kafka.offsets(OffsetSpec.earliest());
        Map<TopicPartition, OffsetAndMetadata> committed = kafka.committed();
        Map<TopicPartition, Long> ends = kafka.offsets(OffsetSpec.latest());
        // From before the records are read, which can take a second.
        Instant now = Instant.now();
        Map<TopicPartition, Long> next = new HashMap<>();
        Map<TopicPartition, Long> from = new HashMap<>();
        ends.forEach((partition, end) -> {
            long first = firsts.getOrDefault(partition, 0L);
            OffsetAndMetadata done = committed.get(partition);
            next.put(partition, Longs.constrainToRange(done == null ? first : done.offset(), first, end));
            if (end > first) {
                from.put(partition, Math.min(next.getOrDefault(partition, first), end - 1));
            }
        });
        Map<TopicPartition, Duration> lags = new HashMap<>();
        // Each partition is read up to its oldest unfinished event or, if it has none, to its last record.
        kafka.find(from, from.size(), TIMEOUT, record -> {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            Optional<CellEvent> event = Events.decode(configuration, record);
            if (record.offset() == next.getOrDefault(partition, 0L)
                    && event.filter(found -> Signal.HEARTBEAT.isIn(found.column()))
                            .isPresent()) {
                next.put(partition, record.offset() + 1);
            }
            boolean unfinished = record.offset() >= next.getOrDefault(partition, 0L);
            event.flatMap(found -> found.writtenAt(clock))
                    .ifPresent(written -> lags.put(partition, Lag.of(written, unfinished, heartbeat, now)));
            return (unfinished && event.isPresent()) || record.offset() >= ends.getOrDefault(partition, 0L) - 1;
        });
        long events = ends.entrySet().stream()
                .mapToLong(end -> end.getValue() - next.getOrDefault(end.getKey(), 0L))
                .sum();
        return new GroupLag(
                !firsts.isEmpty(),
                events,
                heartbeat.isZero() && events == 0
                        ? Duration.ZERO
                        : lags.values().stream().max(Comparator.naturalOrder()).orElse(null));
    }
}
