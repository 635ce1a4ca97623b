package org.janusgraph.cdc.apply;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.janusgraph.cdc.change.ChangeSet;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.read.ElementReader;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.schema.SchemaWatcher;
import org.janusgraph.cdc.write.IndexMissingException;

/** Makes documents equal to their elements. Thread-safe, and safe beside other engines on the same graph. */
public final class Engine implements AutoCloseable {
    /** While one lane waits for Cassandra, another waits for the index. */
    private static final int LANES =
            Ints.constrainToRange(2 * Runtime.getRuntime().availableProcessors(), 4, 16);

    private static final int MIN_CHUNK = 200;
    private static final int MAX_CHUNK = 2_000;

    private final GraphConnection graph;
    private final Retrier retrier;
    private final SchemaWatcher schema;
    private final ElementReader reader;
    private final IndexWriters writers;
    private final RecentVisits visits = new RecentVisits();
    private final ExecutorService lanes = Executors.newFixedThreadPool(
            LANES,
            new ThreadFactoryBuilder()
                    .setNameFormat("cdc-lane-%d")
                    .setDaemon(true)
                    .build());

    public Engine(GraphConnection graph, Retrier retrier) {
        this.graph = graph;
        this.retrier = retrier;
        this.schema = new SchemaWatcher(graph);
        this.reader = new ElementReader(graph, schema.types());
        this.writers = new IndexWriters(graph);
    }

    public GraphConnection graph() {
        return graph;
    }

    public Retrier retrier() {
        return retrier;
    }

    public SchemaWatcher schema() {
        return schema;
    }

    /** Returns once every document is current or accounted for in the outcome. It waits out outages. */
    public Outcome apply(ChangeSet changes) {
        IndexCatalog catalog = schema.latest();
        while (true) {
            Outcome outcome = apply(changes, catalog);
            // A document built for an older schema may have replaced another writer's, which had a new field.
            IndexCatalog after = retrier.get(schema::read);
            if (after == catalog) {
                return outcome;
            }
            catalog = after;
        }
    }

    private Outcome apply(ChangeSet changes, IndexCatalog catalog) {
        Outcome outcome = new Outcome();
        int chunkSize = Ints.constrainToRange(changes.size() / LANES + 1, MIN_CHUNK, MAX_CHUNK);
        CompletableFuture<?>[] chunks = Lists.partition(changes.inRowOrder(), chunkSize).stream()
                .map(some -> CompletableFuture.runAsync(
                        () -> settle(new Chunk(some, catalog, reader, writers, visits, outcome)), lanes))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(chunks).join();
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
        return outcome;
    }

    private void settle(Chunk chunk) {
        for (int round = 1; !retrier.get(chunk::round); round++) {
            if (round > 2) {
                // Others keep winning this document, or it keeps changing. Step out of their rhythm.
                retrier.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextInt(Math.min(round, 20) * 5)));
            }
        }
    }

    /** Whether an index that an {@link Outcome} named as missing still is. */
    public boolean isMissing(ManagedIndex index) {
        try {
            retrier.run(() -> writers.of(index).check(index));
            return false;
        } catch (IndexMissingException e) {
            return true;
        }
    }

    /** Some elements whose documents in this index hold an expired cell. */
    public List<Element> expired(ManagedIndex index, Set<String> exceptDocumentIds, int limit) {
        try {
            List<String> ids = retrier.get(() -> writers.of(index).expired(index, exceptDocumentIds, limit));
            return ids.stream().map(id -> Element.ofDocument(graph.ids(), id)).collect(Collectors.toList());
        } catch (IndexMissingException e) {
            return List.of();
        }
    }

    /** Abandons the work in hand. It leaves the graph connection open. */
    @Override
    public void close() {
        retrier.stop();
        lanes.shutdown();
        writers.close();
    }
}
