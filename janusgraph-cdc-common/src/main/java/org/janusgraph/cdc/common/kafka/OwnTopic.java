package org.janusgraph.cdc.common.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.janusgraph.cdc.common.Topics;
import org.jspecify.annotations.Nullable;

/**
 * A topic that we write to and create, since the broker's defaults fit none of ours. It can be deleted at any time, and a
 * broker then brings it back with those defaults as soon as any producer asks for it.
 */
public final class OwnTopic {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final String MAX_BYTES = TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
    /** For a broker that refuses our limit, and does not say what its own is. */
    private static final List<Integer> SMALLER_LIMITS = List.of(20 << 20, 8 << 20, 4 << 20, 2 << 20);

    private final NewTopic wanted;
    private @Nullable Uuid id;
    private volatile int partitions;

    public OwnTopic(NewTopic wanted) {
        this.wanted = wanted;
    }

    public String name() {
        return wanted.name();
    }

    /** As of the last {@link #ensure}. */
    public int partitions() {
        return partitions;
    }

    /**
     * Creates it if it is missing, and gives it those of our settings that nobody has chosen a value for.
     *
     * @return whether it was deleted since the last call
     */
    public synchronized boolean ensure(Admin admin) throws ExecutionException {
        TopicDescription found = describeOrCreate(admin);
        boolean replaced = id != null && !id.equals(found.topicId());
        partitions = found.partitions().size();
        if (id == null || replaced) {
            adopt(admin, replaced);
        }
        id = found.topicId();
        return replaced;
    }

    /** The size of the largest record that it takes, if we may know. It is never above {@link Topics#MAX_RECORD_BYTES}. */
    public int maxRecordBytes(Admin admin) throws ExecutionException {
        return settings(admin)
                .map(config -> config.get(MAX_BYTES))
                .map(ConfigEntry::value)
                .map(limit -> Math.min(Integer.parseInt(limit), Topics.MAX_RECORD_BYTES))
                .orElse(Topics.MAX_RECORD_BYTES);
    }

    /** Whether Kafka answered with a no that asking again will not change. */
    private static boolean isRefusal(Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof ApiException && !(cause instanceof RetriableException);
    }

    private TopicDescription describeOrCreate(Admin admin) throws ExecutionException {
        for (int look = 0; ; look++) {
            try {
                return requireNonNull(get(admin.describeTopics(List.of(name())).allTopicNames())
                        .get(name()));
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || look == 100) {
                    throw e;
                }
            }
            if (look == 0) {
                create(admin);
            } else {
                // The brokers hear of a new topic a moment after its maker.
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
            }
        }
    }

    private void create(Admin admin) throws ExecutionException {
        List<NewTopic> choices = new ArrayList<>();
        for (int count : new LinkedHashSet<>(List.of(wanted.numPartitions(), -1))) {
            for (Map<String, String> configs : configChoices()) {
                choices.add(new NewTopic(name(), count, wanted.replicationFactor()).configs(configs));
            }
        }
        for (NewTopic choice : choices) {
            try {
                get(admin.createTopics(List.of(choice)).all());
                return;
            } catch (ExecutionException e) {
                if (e.getCause() instanceof TopicExistsException) {
                    return;
                }
                if (!isAgainstPolicy(e) || choices.indexOf(choice) == choices.size() - 1) {
                    throw e;
                }
            }
        }
    }

    /** Our settings, then the same with ever smaller records, and at last with the broker's own limit. */
    private List<Map<String, String>> configChoices() {
        List<Map<String, String>> choices = new ArrayList<>(List.of(wanted.configs()));
        String limit = wanted.configs().get(MAX_BYTES);
        if (limit != null) {
            Map<String, String> others = new HashMap<>(wanted.configs());
            for (int smaller : SMALLER_LIMITS) {
                if (smaller < Integer.parseInt(limit)) {
                    others.put(MAX_BYTES, Integer.toString(smaller));
                    choices.add(Map.copyOf(others));
                }
            }
            others.remove(MAX_BYTES);
            choices.add(others);
        }
        return choices;
    }

    private static boolean isAgainstPolicy(ExecutionException failure) {
        return failure.getCause() instanceof PolicyViolationException
                || failure.getCause() instanceof InvalidConfigurationException
                || failure.getCause() instanceof InvalidRequestException;
    }

    private void adopt(Admin admin, boolean replaced) throws ExecutionException {
        Set<String> unset = new HashSet<>();
        settings(admin)
                .ifPresent(config -> config.entries().stream()
                        .filter(entry -> entry.source() != ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
                        .map(ConfigEntry::name)
                        .filter(wanted.configs()::containsKey)
                        .forEach(unset::add));
        if (unset.isEmpty()) {
            return;
        }
        if (replaced && partitions == 1 && wanted.numPartitions() > 1) {
            isGranted(admin.createPartitions(Map.of(name(), NewPartitions.increaseTo(wanted.numPartitions())))
                    .all());
        }
        for (Map<String, String> configs : configChoices()) {
            List<AlterConfigOp> changes = unset.stream()
                    .filter(configs::containsKey)
                    .map(key -> new AlterConfigOp(new ConfigEntry(key, configs.get(key)), AlterConfigOp.OpType.SET))
                    .collect(Collectors.toList());
            if (changes.isEmpty()
                    || isGranted(admin.incrementalAlterConfigs(Map.of(resource(), changes))
                            .all())) {
                return;
            }
        }
    }

    private Optional<Config> settings(Admin admin) throws ExecutionException {
        Future<Map<ConfigResource, Config>> answer =
                admin.describeConfigs(List.of(resource())).all();
        return isGranted(answer) ? Optional.ofNullable(get(answer).get(resource())) : Optional.empty();
    }

    private ConfigResource resource() {
        return new ConfigResource(ConfigResource.Type.TOPIC, name());
    }

    /** The right to write to a topic is all that we need. */
    private static boolean isGranted(Future<?> request) throws ExecutionException {
        try {
            get(request);
            return true;
        } catch (ExecutionException e) {
            if (isRefusal(e)) {
                return false;
            }
            throw e;
        }
    }

    private static <T> T get(Future<T> answer) throws ExecutionException {
        try {
            return Uninterruptibles.getUninterruptibly(answer, TIMEOUT);
        } catch (TimeoutException e) {
            throw new ExecutionException(new TimeoutException("no answer within " + TIMEOUT.toSeconds() + " s"));
        }
    }
}
