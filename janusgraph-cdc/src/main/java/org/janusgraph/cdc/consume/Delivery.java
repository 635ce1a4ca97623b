package org.janusgraph.cdc.consume;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Some records, on their way from the consumer's thread to whoever works on them. */
public final class Delivery {
    private final List<Slice> slices = new ArrayList<>();
    private final Checkpoint checkpoint = new Checkpoint();
    private final List<String> gaps = new ArrayList<>();
    private long bytes;
    private boolean backlog;

    /** Consecutive records of one partition. */
    public static final class Slice {
        private final List<ConsumerRecord<byte[], byte[]>> records;
        private final long knownSinceNanos;
        private final boolean resumed;

        private Slice(List<ConsumerRecord<byte[], byte[]>> records, long knownSinceNanos, boolean resumed) {
            this.records = records;
            this.resumed = resumed;
            this.knownSinceNanos = knownSinceNanos;
        }

        public List<ConsumerRecord<byte[], byte[]>> records() {
            return records;
        }

        /** Whether the group had committed an offset of this partition before. */
        boolean isResumed() {
            return resumed;
        }

        public TopicPartition partition() {
            return new TopicPartition(records.get(0).topic(), records.get(0).partition());
        }

        /** A moment, on {@link System#nanoTime}, at which Kafka already had all of these. */
        public long knownSinceNanos() {
            return knownSinceNanos;
        }
    }

    void add(PartitionProgress partition, List<ConsumerRecord<byte[], byte[]>> records) {
        long next = Iterables.getLast(records).offset() + 1;
        slices.add(new Slice(records, partition.knownSince(next), partition.isResumed()));
        checkpoint.include(
                partition,
                new OffsetAndMetadata(next, Iterables.getLast(records).leaderEpoch(), ""));
        for (ConsumerRecord<byte[], byte[]> record : records) {
            bytes += 100 + record.serializedKeySize() + record.serializedValueSize();
        }
    }

    void addGap(PartitionProgress partition, long resumeAt, String description) {
        gaps.add(description);
        checkpoint.include(partition, new OffsetAndMetadata(resumeAt));
    }

    void setBacklog(boolean more) {
        backlog = more;
    }

    long bytes() {
        return bytes;
    }

    boolean isEmpty() {
        return slices.isEmpty() && gaps.isEmpty();
    }

    public List<Slice> slices() {
        return slices;
    }

    public Checkpoint checkpoint() {
        return checkpoint;
    }

    /** Events that Kafka deleted unread. The checkpoint moves past them, so record the loss before reaching it. */
    public List<String> gaps() {
        return gaps;
    }

    /** Whether more records are waiting right behind these. */
    public boolean hasBacklog() {
        return backlog;
    }
}
