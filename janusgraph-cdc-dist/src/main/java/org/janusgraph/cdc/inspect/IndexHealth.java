package org.janusgraph.cdc.inspect;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.index.IndexAdmin;
import org.janusgraph.cdc.internal.index.IndexReader;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.runtime.Completions;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.wiring.Indexing;
import org.janusgraph.core.schema.SchemaStatus;
import org.jspecify.annotations.Nullable;

/**
 * What {@code doctor} and {@code status} know of one index.
 *
 * @param state the statuses of its keys
 * @param documents null if it cannot be counted
 */
record IndexHealth(String name, String state, @Nullable Long documents, List<String> problems) {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Asks all of them at once. A call to a server that hangs is left to its thread. */
    static List<IndexHealth> ofAll(Indexing indexing) {
        Executor threads = work -> {
            Thread thread = new Thread(work, "cdc-index-health");
            thread.setDaemon(true);
            thread.start();
        };
        List<CompletableFuture<IndexHealth>> asked = indexing.schema.read().indexesWithDisabled().stream()
                .map(index -> {
                    List<String> ofState = problemsOfState(indexing, index);
                    return CompletableFuture.supplyAsync(() -> ask(indexing, index, ofState), threads)
                            .completeOnTimeout(
                                    of(
                                            index,
                                            null,
                                            ofState,
                                            "Cannot count " + index.name() + ": no answer within "
                                                    + PATIENCE.toSeconds() + " s"),
                                    PATIENCE.toSeconds(),
                                    TimeUnit.SECONDS);
                })
                .toList();
        return asked.stream().map(Completions::join).toList();
    }

    private static List<String> problemsOfState(Indexing indexing, ManagedIndex index) {
        if (index.statuses().contains(SchemaStatus.INSTALLED)) {
            return List.of(index.name() + " is " + indexing.registration.whyWaiting(index));
        }
        return index.statuses().contains(SchemaStatus.REGISTERED)
                ? List.of(index.name() + " is REGISTERED, so queries do not use its new keys. Run backfill")
                : List.of();
    }

    private static IndexHealth ask(Indexing indexing, ManagedIndex index, List<String> ofState) {
        if (index.fields().isEmpty()) {
            return of(index, null, ofState, null);
        }
        try {
            Optional<IndexAdmin> admin = indexing.indexes.reader(index).map(IndexReader::admin);
            Optional<String> problem = admin.flatMap(found -> found.obstacle(true))
                    .or(() -> admin.map(IndexAdmin::unmappedFields)
                            .filter(fields -> !fields.isEmpty())
                            .map(fields -> "it has no mapping for " + fields))
                    .map(reason -> index.name() + " cannot be kept current: " + reason);
            boolean readable = problem.isEmpty()
                    || admin.flatMap(found -> found.obstacle(false)).isEmpty();
            return of(
                    index,
                    readable ? (Long) indexing.indexes.of(index).count(index) : null,
                    ofState,
                    problem.orElse(null));
        } catch (OutageException | UnusableIndexException e) {
            return of(index, null, ofState, "Cannot count " + index.name() + ": " + e.getMessage());
        }
    }

    private static IndexHealth of(
            ManagedIndex index, @Nullable Long documents, List<String> ofState, @Nullable String problem) {
        return new IndexHealth(
                index.name(),
                index.statuses().stream().map(SchemaStatus::name).collect(Collectors.joining("+")),
                documents,
                Stream.concat(ofState.stream(), Stream.ofNullable(problem)).toList());
    }
}
