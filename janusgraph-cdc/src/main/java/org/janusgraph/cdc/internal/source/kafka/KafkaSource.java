package org.janusgraph.cdc.internal.source.kafka;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.RetriableException;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.source.Delivery;
import org.janusgraph.cdc.internal.source.Partition;
import org.janusgraph.cdc.internal.source.PartitionProgress;
import org.janusgraph.cdc.internal.source.Position;
import org.janusgraph.cdc.internal.source.Source;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One member of the consumer group. It waits for nothing but Kafka, so no outage elsewhere costs it its place. */
public final class KafkaSource implements Source {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);
    private static final String SERVER = "Kafka";
    private static final long DELIVERY_BYTES = 8 << 20;
    private static final Duration PROBE_AFTER = Duration.ofSeconds(5);
    private static final Duration MAX_REWIND_DELAY = Duration.ofMinutes(5);
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final Consumer<byte[], byte[]> consumer;
    private final List<String> topics;
    private final Duration pollTimeout;
    private final Retrier retrier;
    private final KafkaOffsets offsets;
    private final RecordReader reader;
    private final TopicIds topicIds;
    private final BoundedValues values = new BoundedValues();
    private final SynchronousQueue<Delivery> handover = new SynchronousQueue<>();
    private final AtomicReference<@Nullable Stopwatch> rewindWanted = new AtomicReference<>();
    private final Stopwatch quiet = Stopwatch.createStarted();
    private final Set<String> reportedAbsent = new HashSet<>();
    private volatile boolean reading = true;
    private volatile boolean open = true;
    private volatile IntPredicate shares = number -> false;
    private Set<TopicPartition> assignment = Set.of();

    private long bytesInDelivery;

    public KafkaSource(
            Environment environment,
            Retrier retrier,
            WorkerSettings settings,
            String groupId,
            RecordReader reader,
            TopicIds topicIds) {
        this.consumer = new KafkaClients(settings).openGroupConsumer(groupId, values);
        this.topics = settings.topics();
        this.pollTimeout = settings.millis(WorkerSettings.POLL_TIMEOUT_MS);
        this.offsets = new KafkaOffsets(environment, consumer);
        this.retrier = retrier;
        this.reader = reader;
        this.topicIds = topicIds;
    }

    @Override
    public @Nullable Delivery take(Duration timeout) {
        try {
            return handover.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw new IllegalStateException("Interrupted", e);
        }
    }

    @Override
    public void rewind() {
        rewindWanted.compareAndSet(null, Stopwatch.createStarted());
    }

    @Override
    public boolean ownsShare(int number) {
        return shares.test(number);
    }

    @Override
    public Map<Partition, PartitionProgress> partitions() {
        return offsets.all();
    }

    @Override
    public void requireRightEvents() {
        reader.judge();
    }

    @Override
    public void checkHistory(java.util.function.Consumer<String> onLoss) {
        topicIds.check(onLoss);
    }

    /** Shares go with the partitions of the first topic. */
    private void updateShares() {
        Set<TopicPartition> now = consumer.assignment();
        if (now.equals(assignment)) {
            return;
        }
        String topic = topics.get(0);
        try {
            int partitions =
                    now.isEmpty() ? 0 : consumer.partitionsFor(topic, TIMEOUT).size();
            shares = number -> partitions > 0 && now.contains(new TopicPartition(topic, number % partitions));
            assignment = now;
        } catch (RetriableException e) {
            retrier.report(new OutageException(SERVER, e));
        }
    }

    @Override
    public void stopReading() {
        reading = false;
    }

    @Override
    public void stop() {
        open = false;
    }

    /** One step is all of its life, since it waits in Kafka's client. */
    @Override
    public @Nullable Duration step() {
        try {
            consumer.subscribe(topics, offsets);
            Delivery next = new Delivery();
            while (open) {
                rewindIfDue();
                next = fillOrHandOver(next);
                updateShares();
                offsets.commitSoon();
            }
            return null;
        } catch (AuthenticationException | AuthorizationException | FencedInstanceIdException e) {
            throw new CdcConfigurationException(
                    "Kafka turned the worker away. Check " + WorkerSettings.KAFKA_PREFIX + "*: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            throw new IllegalStateException("Interrupted", e);
        } finally {
            shares = number -> false;
            // Closing revokes the partitions, and that commits them.
            consumer.close(CloseOptions.timeout(TIMEOUT));
        }
    }

    /** It first reads to the end, or an index that comes and goes would keep the others from ever getting there. */
    private void rewindIfDue() {
        Stopwatch waiting = rewindWanted.get();
        if (waiting != null && (!offsets.hasUnread() || waiting.elapsed().compareTo(MAX_REWIND_DELAY) > 0)) {
            rewindWanted.set(null);
            offsets.rewindHeld();
        }
    }

    /** Records must wait for this, since their work is judged against what the group has committed. Returns false on a stop. */
    private boolean adoptAssigned() {
        while (open) {
            try {
                offsets.adoptAssigned();
                return true;
            } catch (RetriableException e) {
                retrier.report(new OutageException(SERVER, e));
            }
        }
        return false;
    }

    private Delivery newDelivery() {
        bytesInDelivery = 0;
        return new Delivery();
    }

    private Delivery fillOrHandOver(Delivery next) throws InterruptedException {
        if (reading && bytesInDelivery < DELIVERY_BYTES) {
            consumer.resume(consumer.paused());
            boolean hurry = !next.isEmpty() && !next.hasBacklog();
            if (poll(next, hurry ? Duration.ZERO : pollTimeout) && next.hasBacklog()) {
                return next;
            }
            if (next.isEmpty()) {
                probeIfQuiet();
                return next;
            }
            return handover.offer(next, 10, TimeUnit.MILLISECONDS) ? newDelivery() : next;
        }
        if (!reading) {
            Thread.sleep(10);
        } else if (handover.offer(next, 100, TimeUnit.MILLISECONDS)) {
            return newDelivery();
        }
        // A rebalance clears pauses, so this poll can still bring records.
        consumer.pause(consumer.assignment());
        poll(next, Duration.ZERO);
        if (reading) {
            probeIfQuiet();
        }
        return next;
    }

    private boolean poll(Delivery into, Duration timeout) {
        ConsumerRecords<byte[], byte[]> records;
        try {
            values.startPoll();
            records = consumer.poll(timeout);
        } catch (InvalidOffsetException e) {
            try {
                if (adoptAssigned()) {
                    offsets.reset(e, into);
                }
            } catch (RetriableException outage) {
                retrier.report(new OutageException(SERVER, outage));
            }
            return false;
        }
        if (!adoptAssigned() || records.isEmpty()) {
            return false;
        }
        for (TopicPartition partition : records.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> ofPartition = records.records(partition);
            PartitionProgress progress = offsets.progress(partition);
            long next = Iterables.getLast(ofPartition).offset() + 1;
            progress.sawEnd(next + consumer.currentLag(partition).orElse(0), next);
            boolean resumed = offsets.isResumed(partition.topic());
            into.add(
                    progress,
                    ofPartition.size(),
                    new Position(
                            next, Iterables.getLast(ofPartition).leaderEpoch().orElse(Position.NO_EPOCH)),
                    handler -> reader.read(progress.partition(), ofPartition, resumed, handler));
            ofPartition.forEach(
                    record -> bytesInDelivery += 100 + record.serializedKeySize() + record.serializedValueSize());
        }
        into.setBacklog(offsets.hasUnread());
        quiet.reset().start();
        retrier.recovered(SERVER);
        return true;
    }

    /** An empty poll looks the same whether the graph is quiet, Kafka is down or the topic is misspelt. */
    private void probeIfQuiet() {
        if (quiet.elapsed().compareTo(PROBE_AFTER) < 0) {
            return;
        }
        try {
            if (consumer.assignment().isEmpty()) {
                for (String topic : topics) {
                    if (consumer.partitionsFor(topic, TIMEOUT).isEmpty() && reportedAbsent.add(topic)) {
                        LOG.warn("Waiting for the topic {}, which does not exist. Is capture running?", topic);
                    }
                }
            } else {
                offsets.fetchEnds();
            }
            retrier.recovered(SERVER);
        } catch (RetriableException e) {
            retrier.report(new OutageException(SERVER, e));
        }
        quiet.reset().start();
    }
}
