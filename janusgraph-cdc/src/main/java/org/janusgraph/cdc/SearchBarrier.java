package org.janusgraph.cdc;

import com.google.common.base.Preconditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.ChangeClassifier;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.change.CommittedCell;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.change.GivenIds;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.runtime.Completions;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Reasons;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.SystemEnvironment;
import org.janusgraph.cdc.internal.schema.IndexCatalog;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.internal.wiring.Indexing;
import org.janusgraph.cdc.patch.core.RowWrite;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphTransaction;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.transaction.StandardJanusGraphTx;

/**
 * Lets an application read its own writes. Each call makes the documents current itself, through the worker's engine,
 * so it does not wait behind the workers' backlog. Thread-safe: keep one for as long as the graph is open.
 *
 * <p>Every method throws {@link NotSearchableException} at its timeout, or if the index refuses a document.
 */
public final class SearchBarrier implements AutoCloseable {
    private static final int THREADS = 32;

    private final StandardJanusGraph graph;
    private final StoredGraph stored;
    private final Indexing indexing;
    private final ChangeClassifier classifier;
    /** A call into a stalled server cannot be cut short, so the caller waits on another thread's work. */
    private final Environment.ThreadPool threads = SystemEnvironment.INSTANCE.newPool("cdc-barrier", THREADS);

    /** The graph stays the caller's to close. */
    public SearchBarrier(JanusGraph graph) {
        this.graph = (StandardJanusGraph) graph;
        GraphConnection connection = Graphs.borrow(graph);
        stored = connection.graph();
        connection.storedSettings().requireManagedIndexes(stored.name());
        indexing = Indexing.ofManagedIndexes(
                connection,
                new Retrier(
                        SystemEnvironment.INSTANCE,
                        Integer.MAX_VALUE,
                        Duration.ofMillis(20),
                        Duration.ofMillis(200),
                        Duration.ofMillis(200)));
        classifier = indexing.newClassifier();
    }

    /** Commits this thread's transaction, as {@code graph.tx().commit()} does, and returns once it is searchable. */
    public void commitAndAwait(Duration timeout) {
        JanusGraphTransaction tx = graph.getCurrentThreadTx();
        graph.tx().commit();
        await(tx, timeout);
    }

    /** Returns once all that the transaction added, changed and removed shows in searches. */
    public void await(JanusGraphTransaction committed, Duration timeout) {
        Preconditions.checkArgument(!committed.isOpen(), "Commit the transaction first.");
        List<RowWrite> writes = RowWrite.allOf((StandardJanusGraphTx) committed);
        if (!writes.isEmpty()) {
            await(catalog -> changesOf(writes, catalog), timeout);
        }
    }

    /**
     * Returns once searches show these as they are now, or not at all if they were removed.
     *
     * @param elements vertices, edges or vertex properties, or their ids, printed ones too; a vertex does not stand for its edges
     * @throws IllegalArgumentException if no element of this graph could have one of the ids
     */
    public void await(Collection<?> elements, Duration timeout) {
        List<Element> named = elements.stream()
                .flatMap(element -> GivenIds.elementsOf(stored, element).stream())
                .collect(Collectors.toList());
        await(catalog -> ChangeSet.of(named), timeout);
    }

    private ChangeSet changesOf(List<RowWrite> writes, IndexCatalog catalog) {
        ChangeSet changes = new ChangeSet();
        ChangeClassifier.Sink sink = new ChangeClassifier.Sink() {
            @Override
            public void changed(Change change, int delaySeconds) {
                if (!change.element().isVertex()) {
                    // A later commit may have moved it, and no event of that one comes here.
                    change.distrust();
                }
                changes.add(change);
            }

            @Override
            public void lost(String reason) {
                throw new IllegalStateException("A commit names every cell, but " + reason);
            }
        };
        writes.forEach(write -> CommittedCell.allOf(write).forEach(event -> classifier.classify(event, catalog, sink)));
        return changes;
    }

    private void await(Function<IndexCatalog, ChangeSet> changes, Duration timeout) {
        AtomicReference<String> problem = new AtomicReference<>("a server is slow to answer");
        AtomicBoolean wanted = new AtomicBoolean(true);
        CompletableFuture<Void> done = CompletableFuture.runAsync(
                () -> {
                    while (wanted.get()) {
                        try {
                            makeSearchable(changes);
                            return;
                        } catch (OutageException e) {
                            problem.set(e.server() + " is unavailable: " + e.getMessage());
                            indexing.retrier.sleep(Duration.ofMillis(20));
                        }
                    }
                },
                threads);
        if (!Completions.await(done, timeout)) {
            wanted.set(false);
            throw new NotSearchableException("Not searchable after " + timeout.toMillis() + " ms: " + problem.get());
        }
    }

    private void makeSearchable(Function<IndexCatalog, ChangeSet> source) {
        IndexCatalog catalog = indexing.schema.read();
        ChangeSet changes = source.apply(catalog);
        ApplyResult outcome = indexing.engine.apply(changes);
        List<String> problems = new ArrayList<>(outcome.unusableIndexes().values());
        outcome.refusals()
                .forEach(refusal -> problems.add(refusal.element() + " was refused by " + refusal.index() + ", "
                        + Reasons.withoutValues(refusal.reason())));
        if (!problems.isEmpty()) {
            throw new NotSearchableException("Not searchable: " + problems.get(0));
        }
        // With no write of ours, a worker's may be the one that awaits a refresh.
        changes.inRowOrder().stream()
                .flatMap(change -> change.indexes(catalog).stream())
                .distinct()
                .forEach(index ->
                        indexing.retrier.run(() -> indexing.indexes.of(index).refresh(index)));
    }

    @Override
    public void close() {
        threads.close();
        indexing.close();
    }
}
