package org.janusgraph.cdc.internal.deadletter;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Throttle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The documents and records that could not be indexed. Each problem has one letter, which stays until it is resolved. */
public final class DeadLetters implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);

    private final Environment environment;
    private final DeadLetterStore store;
    private final Throttle warnings;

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

    public DeadLetters(Environment environment, DeadLetterStore store) {
        this.environment = environment;
        this.store = store;
        this.warnings = new Throttle(environment, Duration.ofSeconds(10));
    }

    public void publishRefusals(ApplyResult result) {
        publish(lettersFor(result));
    }

    private List<DeadLetter> lettersFor(ApplyResult result) {
        return result.refusals().stream()
                .map(refusal -> DeadLetter.of(refusal, environment.now()))
                .collect(Collectors.toList());
    }

    /** Returns once they are safe. */
    public void publish(List<DeadLetter> letters) {
        if (letters.isEmpty()) {
            return;
        }
        store.put(letters);
        if (warnings.tryAcquire()) {
            // The reason can quote a property value, so it stays out of the log.
            LOG.warn(
                    "{} dead letter(s) sent to {}, the first for {}. See why with: janusgraph-cdc dead-letters",
                    letters.size(),
                    store.name(),
                    letters.get(0).subject());
        }
    }

    /** For work that meets the same refusals again and again. */
    public void publishNewRefusals(ApplyResult result) {
        List<DeadLetter> letters = lettersFor(result);
        if (!letters.isEmpty()) {
            Map<String, DeadLetter> listed = store.readRefusals();
            publish(letters.stream()
                    .filter(letter -> !listed.containsKey(letter.identity()))
                    .collect(Collectors.toList()));
        }
    }

    /** This erases a letter that was published meanwhile too, so look at each document once more afterwards. */
    public void resolve(Collection<Problem> problems) {
        if (!problems.isEmpty()) {
            store.remove(
                    problems.stream().flatMap(problem -> problem.keys.stream()).collect(Collectors.toList()));
        }
    }

    /** The unresolved problems, oldest first. */
    public List<Problem> read() {
        return problemsOf(store.readAll());
    }

    /** The oldest unresolved problems with documents.  Asking again is cheap. */
    public List<Problem> refusedDocuments() {
        return problemsOf(store.readRefusals());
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
    public void close() {
        store.close();
    }
}
