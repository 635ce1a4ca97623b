package org.janusgraph.cdc.internal.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.internal.deadletter.DeadLetters.Problem;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.runtime.Throttle;
import org.janusgraph.cdc.internal.scan.IndexSelection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Resolves a document's letter once the document is right, whoever wrote it: any worker, a repair or a commit. */
public final class DeadLetterResolver implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetterResolver.class);
    private static final Duration TICK = Duration.ofSeconds(2);
    private static final int LETTERS_PER_LOOK = 500;

    /** Refused elements are often large. Resting this many times as long as a look took keeps their cost low. */
    private static final int REST_FACTOR = 10;

    private static final Duration MAX_REST = Duration.ofSeconds(30);

    private final Environment environment;
    private final Retrier retrier;
    private final GraphIds ids;
    private final IndexSelection selection;

    private final DeadLetters deadLetters;
    private final DeadLetterReplay replay;
    private final BooleanSupplier leader;

    /** Where documents cannot be read back, only writing one tells whether it is still refused. */
    private final Throttle blindRounds;

    public DeadLetterResolver(
            Environment environment,
            Retrier retrier,
            GraphIds ids,
            IndexSelection selection,
            DeadLetters deadLetters,
            DeadLetterReplay replay,
            BooleanSupplier leader) {
        this.environment = environment;
        this.retrier = retrier;
        this.ids = ids;
        this.selection = selection;

        this.deadLetters = deadLetters;
        this.replay = replay;
        this.leader = leader;
        this.blindRounds = new Throttle(environment, Duration.ofSeconds(30));
    }

    @Override
    public Duration step() {
        try {
            if (leader.getAsBoolean()) {
                lookAtAll();
            }
        } catch (OutageException e) {
            // Indexing meets the same trouble, and reports it.
            LOG.debug("Dead letters were not looked at", e);
        } catch (RuntimeException e) {
            // Indexing matters more, so it goes on.
            retrier.checkRunning();
            LOG.error("Dead letters were not looked at", e);
            return MAX_REST;
        }
        return TICK;
    }

    private void lookAtAll() {
        List<Problem> problems = deadLetters.refusedDocuments();
        boolean blindToo = !problems.isEmpty() && blindRounds.tryAcquire();
        for (Map.Entry<String, List<Problem>> ofIndex : Multimaps.asMap(Multimaps.index(
                        problems, problem -> requireNonNull(problem.letter().index())))
                .entrySet()) {
            for (List<Problem> some : Lists.partition(ofIndex.getValue(), LETTERS_PER_LOOK)) {
                Stopwatch look = environment.stopwatch();
                try {
                    lookAt(ofIndex.getKey(), some, blindToo);
                } catch (UnusableIndexException e) {
                    break;
                }
                retrier.sleep(Comparators.min(MAX_REST, look.elapsed().multipliedBy(REST_FACTOR)));
            }
        }
    }

    private void lookAt(String index, List<Problem> problems, boolean blindToo) {
        Optional<List<Problem>> solved = solved(index, problems);
        if (solved.isEmpty() && blindToo) {
            replay.replay(problems);
        }
        solved.filter(some -> !some.isEmpty()).ifPresent(some -> {
            retrier.run(() -> deadLetters.resolve(some));
            Set<Problem> still = Set.copyOf(solved(index, some).orElse(List.of()));
            replay.reopenIfRefused(some.stream()
                    .filter(problem -> !still.contains(problem))
                    .map(problem -> Element.ofDocument(ids, documentOf(problem)))
                    .collect(Collectors.toList()));
        });
    }

    /** Empty if the index's documents cannot be read back. */
    private Optional<List<Problem>> solved(String index, List<Problem> problems) {
        return selection
                .rightDocuments(index, Lists.transform(problems, DeadLetterResolver::documentOf))
                .map(right -> problems.stream()
                        .filter(problem -> right.contains(documentOf(problem)))
                        .collect(Collectors.toList()));
    }

    private static String documentOf(Problem problem) {
        return requireNonNull(problem.letter().documentId());
    }
}
