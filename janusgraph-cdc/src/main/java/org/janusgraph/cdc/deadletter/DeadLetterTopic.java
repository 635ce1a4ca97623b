package org.janusgraph.cdc.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.RateLimiter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.janusgraph.cdc.config.KafkaSettings;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.consume.TopicWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A compacted topic with one key for each problem, so that a letter stays until it is resolved, and only the latest. */
public final class DeadLetterTopic implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetterTopic.class);

    /** About 30 MB. */
    private static final int MAX_FOLLOWED = 20_000;

    private final KafkaSettings kafka;
    private final String topic;

    private final RateLimiter warnings = RateLimiter.create(0.1);
    private final TopicWriter writer;
    private @Nullable LetterReader follower;
    private boolean closed;

    /** The latest letter about one problem, and the keys of all letters about it: 0.1.0 gave each a random one. */
    public static final class Problem {
        private final List<String> keys = new ArrayList<>();
        private DeadLetter latest;

        private Problem(DeadLetter first) {
            latest = first;
        }

        public DeadLetter letter() {
            return latest;
        }
    }

    public DeadLetterTopic(WorkerSettings settings) {
        this.kafka = settings.kafka();
        this.topic = settings.deadLetterTopic();

        this.writer = new TopicWriter(
                kafka,
                new NewTopic(topic, Optional.of(1), Optional.empty())
                        .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT)));
    }

    /** Returns once Kafka has them all. */
    public void publish(List<DeadLetter> letters) {
        if (letters.isEmpty()) {
            return;
        }
        writer.send(letters, DeadLetter::identity, letter -> letter.toJson().getBytes(UTF_8));
        if (warnings.tryAcquire()) {
            // The reason can quote a property value, so it stays out of the log.
            LOG.warn(
                    "{} dead letter(s) sent to {}, the first for {}. See why with: janusgraph-cdc dead-letters",
                    letters.size(),
                    topic,
                    letters.get(0).subject());
        }
    }

    /** For work that meets the same refusals again and again. */
    public void publishUnlessListed(List<DeadLetter> letters) {
        if (!letters.isEmpty()) {
            Map<String, DeadLetter> listed = follower().read();
            publish(letters.stream()
                    .filter(letter -> !listed.containsKey(letter.identity()))
                    .collect(Collectors.toList()));
        }
    }

    /** This erases a letter that was published meanwhile too, so look at each document once more afterwards. */
    public void resolve(Collection<Problem> problems) {
        if (!problems.isEmpty()) {
            writer.send(
                    problems.stream().flatMap(problem -> problem.keys.stream()).collect(Collectors.toList()),
                    key -> key,
                    key -> null);
        }
    }

    /** The unresolved problems, oldest first. */
    public List<Problem> read() {
        try (LetterReader reader = new LetterReader(kafka, topic, letter -> true, Integer.MAX_VALUE)) {
            return problemsOf(reader.read());
        }
    }

    /** The oldest unresolved problems with documents. It stays connected, so asking again is cheap. */
    public List<Problem> refusedDocuments() {
        return problemsOf(follower().read());
    }

    private synchronized LetterReader follower() {
        if (closed) {
            throw new CancellationException("The worker is stopping");
        }
        if (follower == null) {
            follower = new LetterReader(
                    kafka, topic, letter -> letter.index() != null && letter.documentId() != null, MAX_FOLLOWED);
        }
        return follower;
    }

    private static List<Problem> problemsOf(Map<String, DeadLetter> letters) {
        Map<String, Problem> problems = new LinkedHashMap<>();
        letters.forEach((key, letter) -> {
            Problem problem = problems.computeIfAbsent(letter.identity(), identity -> new Problem(letter));
            problem.latest = letter;
            problem.keys.add(key);
        });
        return List.copyOf(problems.values());
    }

    @Override
    public synchronized void close() {
        writer.close();
        if (follower != null && !closed) {
            follower.close();
        }
        closed = true;
    }
}
