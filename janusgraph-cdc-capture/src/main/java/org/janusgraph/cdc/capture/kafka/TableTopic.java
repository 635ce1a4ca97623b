package org.janusgraph.cdc.capture.kafka;

import com.google.common.base.Throwables;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.janusgraph.cdc.capture.node.CaptureSettings;
import org.janusgraph.cdc.common.Topics;
import org.janusgraph.cdc.common.kafka.OwnTopic;
import org.jspecify.annotations.Nullable;

/** One table's topic, and what capture has learnt about it. The producer's thread reports into it too. */
final class TableTopic {
    private static final long CHECK_EVERY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LIMIT_LASTS_NANOS = TimeUnit.MINUTES.toNanos(1);
    /** Longer than a broker's failover. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private static final long ASIDE_NANOS = TimeUnit.MINUTES.toNanos(10);

    final OwnTopic topic;
    final boolean isGraph;
    /** Records that Kafka has not answered for. */
    final AtomicInteger unanswered = new AtomicInteger();

    private final int configuredLimit;
    private final AtomicInteger limit = new AtomicInteger();
    private long checkDue = System.nanoTime();
    private long limitDue = checkDue;
    private volatile @Nullable Long failingSince;
    private volatile long asideUntil = checkDue;

    TableTopic(String name, boolean isGraph, CaptureSettings settings) {
        this.isGraph = isGraph;
        configuredLimit = Math.min(settings.number(CaptureSettings.MAX_RECORD), Topics.MAX_RECORD_BYTES);
        topic = new OwnTopic(new NewTopic(name, settings.number(CaptureSettings.PARTITIONS), (short)
                        settings.number(CaptureSettings.REPLICATION))
                .configs(Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(configuredLimit))));
    }

    boolean isCheckDue() {
        return System.nanoTime() - checkDue >= 0;
    }

    /**
     * @param stuck whether records wait, as they do if the limit has been lowered below the size of a batch
     * @return whether the topic was deleted since the last check
     */
    boolean check(Admin admin, Acknowledgements acknowledgements, boolean stuck) throws ExecutionException {
        boolean replaced;
        try {
            replaced = topic.ensure(admin);
        } catch (ExecutionException e) {
            // While Kafka as a whole is down, no topic is to blame.
            failingSince = null;
            throw e;
        }
        if (replaced && isGraph) {
            acknowledgements.rewind(topic.name());
        }
        if (replaced || stuck || System.nanoTime() - limitDue >= 0) {
            limit.set(Math.min(configuredLimit, topic.maxRecordBytes(admin)));
            limitDue = System.nanoTime() + LIMIT_LASTS_NANOS;
        }
        checkDue = System.nanoTime() + CHECK_EVERY_NANOS;
        return replaced;
    }

    /** Whether Kafka has said no to this topic alone, and will again. */
    static boolean isRefusalOfTopic(Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof TopicAuthorizationException
                || cause instanceof PolicyViolationException
                || cause instanceof InvalidTopicException
                || cause instanceof InvalidConfigurationException
                || cause instanceof InvalidRequestException;
    }

    /** The most bytes in a record's key and value together. */
    int room() {
        return limit.get() - Topics.RECORD_OVERHEAD_BYTES;
    }

    /** The broker's limit is lower than we knew. */
    void refused(int bytes) {
        limit.accumulateAndGet(bytes - 1 + Topics.RECORD_OVERHEAD_BYTES, Math::min);
    }

    void delivered() {
        failingSince = null;
    }

    /** Capture waits for a graph's topic for ever. Any other is set aside if it fails for good or for long. */
    void failing(boolean forGood) {
        long now = System.nanoTime();
        long since = Objects.requireNonNullElse(failingSince, now);
        failingSince = since;
        if (!isGraph && (forGood || now - since > PATIENCE_NANOS)) {
            asideUntil = now + ASIDE_NANOS;
            failingSince = null;
        }
    }

    boolean isSetAside() {
        return !isGraph && System.nanoTime() - asideUntil < 0;
    }
}
