package org.janusgraph.cdc.apply;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.ChangeSet;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.config.SizeLimit;
import org.janusgraph.cdc.failure.Completions;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.graph.GraphState;
import org.janusgraph.cdc.graph.Portion;
import org.janusgraph.cdc.read.ElementRead;
import org.janusgraph.cdc.read.ElementReader;
import org.janusgraph.cdc.read.ElementScanner;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.schema.SchemaWatcher;
import org.janusgraph.cdc.write.IndexMissingException;
import org.janusgraph.cdc.write.elasticsearch.SearchIndexView;

/** Makes documents equal to their elements. Thread-safe, and safe beside other engines on the same graph. */
public final class Engine implements AutoCloseable {
    private static final int MAX_LANES = 16;

    /** While one lane waits for Cassandra, another waits for the index. Each needs room for the longest reply. */
    private static final int LANES = (int) Longs.constrainToRange(
            Math.min(
                    2L * Runtime.getRuntime().availableProcessors(),
                    Runtime.getRuntime().maxMemory() / (3 * SizeLimit.REPLY_BYTES)),
            4,
            MAX_LANES);

    /** Fewer small documents than this are not worth a request of their own. */
    private static final int MIN_SHARE = 200;

    private final GraphConnection graph;
    private final Retrier retrier;
    private final SchemaWatcher schema;
    private final ElementReader reader;
    private final IndexWriters writers;
    private final HeldIndexes held = new HeldIndexes();
    private final RecentVisits visits = new RecentVisits();

    /**
     * One to four requests' worth. Longer chunks make fuller queries, but age their fences. And at worst a chunk is in
     * memory whole, so all lanes together have one limit.
     */
    private final Portion chunkSize = new Portion(Chunk.FLUSH_BYTES * 9L / 10 * (MAX_LANES / LANES), MIN_SHARE, 2_000);

    private final ExecutorService lanes = Executors.newFixedThreadPool(
            LANES,
            new ThreadFactoryBuilder()
                    .setNameFormat("cdc-lane-%d")
                    .setDaemon(true)
                    .build());

    /** For the indexes that are under CDC. */
    public Engine(GraphConnection graph, Retrier retrier) {
        this(graph, retrier, GraphState::managedBackingIndexes);
    }

    public static Engine ofAllIndexes(GraphConnection graph, Retrier retrier) {
        return new Engine(graph, retrier, state -> graph.storedSettings().backingIndexes());
    }

    private Engine(GraphConnection graph, Retrier retrier, Function<GraphState, Set<String>> backingIndexes) {
        this.graph = graph;
        this.retrier = retrier;
        this.schema = new SchemaWatcher(graph, backingIndexes);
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

    /** The same for elements that a {@link #scanner} of these indexes found. It may save reading them again. */
    public Outcome apply(List<ElementRead> reads, List<ManagedIndex> scanned, long readStartNanos) {
        IndexCatalog catalog = schema.latest();
        List<Change> changes = Lists.transform(reads, ElementRead::change);
        if (catalog.indexes().containsAll(scanned)) {
            Outcome outcome = new Outcome();
            Chunk chunk = new Chunk(changes, catalog, reader, writers, held, visits, outcome);
            try {
                chunk.tryWith(reads, readStartNanos);
            } catch (OutageException e) {
                // The rounds below wait it out.
            }
            settle(chunk);
            if (retrier.get(schema::read) == catalog) {
                return outcome;
            }
        }
        ChangeSet again = new ChangeSet();
        changes.forEach(again::add);
        return apply(again);
    }

    public ElementScanner scanner(List<ManagedIndex> indexes) {
        return new ElementScanner(graph, schema.types(), retrier, List.copyOf(indexes));
    }

    /** Reads the elements as they are now, and writes nothing. */
    public void read(List<Change> changes, Consumer<ElementRead> sink) {
        IndexCatalog catalog = schema.latest();
        ChangeSet live = new ChangeSet();
        changes.stream().filter(change -> !change.indexes(catalog).isEmpty()).forEach(live::add);
        reader.read(live.inRowOrder(), catalog, sink);
    }

    /** Empty for a back end whose documents cannot be read back. */
    public Optional<SearchIndexView> view(ManagedIndex index) {
        return writers.view(index);
    }

    private Outcome apply(ChangeSet changes, IndexCatalog catalog) {
        Outcome outcome = new Outcome();
        Iterator<Change> rest = changes.inRowOrder().iterator();
        int share = Math.max(MIN_SHARE, changes.size() / LANES + 1);
        Runnable lane = () -> {
            for (List<Change> some = take(rest, share); !some.isEmpty(); some = take(rest, share)) {
                Chunk chunk = new Chunk(some, catalog, reader, writers, held, visits, outcome);
                settle(chunk);
                chunkSize.follow(some.size(), chunk.sentBytes());
            }
        };
        CompletableFuture<?>[] running = Stream.generate(() -> CompletableFuture.runAsync(lane, lanes))
                .limit(Math.min(LANES, changes.size()))
                .toArray(CompletableFuture<?>[]::new);
        Completions.join(CompletableFuture.allOf(running));
        return outcome;
    }

    private List<Change> take(Iterator<Change> rest, int share) {
        synchronized (rest) {
            return Lists.newArrayList(Iterators.limit(rest, Math.min(share, chunkSize.size())));
        }
    }

    private void settle(Chunk chunk) {
        for (int round = 1; !retrier.get(chunk::round); round++) {
            if (round > 2) {
                // Others keep winning this document, or it keeps changing. Step out of their rhythm.
                retrier.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextInt(Math.min(round, 20) * 5)));
            }
        }
    }

    public HeldIndexes heldIndexes() {
        return held;
    }

    /** @throws OutageException or {@link IndexMissingException} unless the index takes a write now */
    public void probe(ManagedIndex index) {
        writers.of(index).probe(index);
    }

    /** Asks for a repair if the index has lost documents since it was last looked at. It throws as {@link #probe} does. */
    public void checkHistory(ManagedIndex index) {
        writers.of(index).checkHistory(index);
    }

    /** Makes all that was written so far visible to searches. */
    public void refresh(ManagedIndex index) {
        retrier.run(() -> writers.of(index).refresh(index));
    }

    /** It leaves waiting out an outage to its caller, who has to start again. */
    public void forEachDocumentId(ManagedIndex index, Consumer<String> sink) {
        writers.of(index).forEachId(index, sink);
    }

    public long count(ManagedIndex index) {
        graph.requireIndexFolder(index.backingIndex());
        return retrier.get(() -> writers.of(index).count(index));
    }

    /** Some elements whose documents in this index hold an expired cell. None while the index does not answer. */
    public List<Element> expired(ManagedIndex index, Set<String> exceptDocumentIds, int limit) {
        List<Element> elements = new ArrayList<>();
        Set<String> except = new HashSet<>(exceptDocumentIds);
        try {
            // A document whose id names no element stays due for ever, so the search goes on past those.
            for (int before = -1; elements.isEmpty() && except.size() > before && !held.contains(index.id()); ) {
                before = except.size();
                for (String id : writers.of(index).expired(index, except, limit)) {
                    try {
                        elements.add(Element.ofDocument(graph.ids(), id));
                    } catch (UnreadableException e) {
                        except.add(id);
                    }
                }
            }
        } catch (IndexMissingException | OutageException e) {
            // They are still due at the next call, and the other indexes' need not wait for that.
        }
        return elements;
    }

    /** Abandons the work in hand. It leaves the graph connection open. */
    @Override
    public void close() {
        retrier.stop();
        lanes.shutdown();
        writers.close();
    }
}
