package org.janusgraph.cdc.internal.engine;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.config.SizeLimit;
import org.janusgraph.cdc.internal.index.Indexes;
import org.janusgraph.cdc.internal.read.ElementRead;
import org.janusgraph.cdc.internal.read.ElementReader;
import org.janusgraph.cdc.internal.runtime.AdaptiveBatchSize;
import org.janusgraph.cdc.internal.runtime.Completions;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.IndexCatalog;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;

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

    private final Environment environment;
    private final Retrier retrier;
    private final SchemaWatcher schema;
    private final ElementReader reader;
    private final Indexes indexes;
    private final HeldIndexes held;
    private final Fence fence;
    private final RecentReads recentReads = new RecentReads();

    /**
     * How many a lane takes at once: one to four requests' worth. More make fuller queries, but age their fences. At
     * worst their documents are all in memory, so all lanes together have one limit.
     */
    private final AdaptiveBatchSize changesPerLane =
            new AdaptiveBatchSize(WriteRounds.FLUSH_BYTES * 9L / 10 * (MAX_LANES / LANES), MIN_SHARE, 2_000);

    private final Environment.ThreadPool lanes;

    public Engine(
            Environment environment,
            Retrier retrier,
            SchemaWatcher schema,
            ElementReader reader,
            Indexes indexes,
            HeldIndexes held) {
        this.environment = environment;
        this.retrier = retrier;
        this.schema = schema;
        this.reader = reader;
        this.indexes = indexes;
        this.held = held;
        this.fence = new Fence(environment, indexes);
        this.lanes = environment.newPool("cdc-lane", LANES);
    }

    /** Returns once every document is current or accounted for in the outcome. It waits out outages. */
    public ApplyResult apply(ChangeSet changes) {
        while (true) {
            ApplyResult result = apply(changes, schema.latest());
            if (!result.isOutdated()) {
                return result;
            }
        }
    }

    /** The same for elements that a scan of these indexes found. It may save reading them again. */
    public ApplyResult apply(List<ElementRead> reads, List<ManagedIndex> scanned, long readStartNanos) {
        IndexCatalog catalog = schema.latest();
        List<Change> changes = Lists.transform(reads, ElementRead::change);
        if (catalog.indexes().containsAll(scanned)) {
            ApplyResult result = new ApplyResult();
            WriteRounds rounds = roundsFor(changes, catalog, result);
            try {
                rounds.tryWith(reads, readStartNanos);
            } catch (OutageException e) {
                // The rounds below wait it out.
            }
            settle(rounds);
            if (!result.isOutdated()) {
                return result;
            }
        }
        ChangeSet again = new ChangeSet();
        changes.forEach(again::add);
        return apply(again);
    }

    private ApplyResult apply(ChangeSet changes, IndexCatalog catalog) {
        ApplyResult result = new ApplyResult();
        Iterator<Change> rest = changes.inRowOrder().iterator();
        int share = Math.max(MIN_SHARE, changes.size() / LANES + 1);
        Runnable lane = () -> {
            for (List<Change> some = take(rest, share);
                    !some.isEmpty() && !result.isOutdated();
                    some = take(rest, share)) {
                WriteRounds rounds = roundsFor(some, catalog, result);
                settle(rounds);
                changesPerLane.follow(some.size(), rounds.sentBytes());
            }
        };
        CompletableFuture<?>[] running = Stream.generate(() -> CompletableFuture.runAsync(lane, lanes))
                .limit(Math.min(LANES, changes.size()))
                .toArray(CompletableFuture<?>[]::new);
        Completions.join(CompletableFuture.allOf(running));
        return result;
    }

    private List<Change> take(Iterator<Change> rest, int share) {
        synchronized (rest) {
            return Lists.newArrayList(Iterators.limit(rest, Math.min(share, changesPerLane.size())));
        }
    }

    private void settle(WriteRounds rounds) {
        for (int round = 1; !retrier.get(rounds::round); round++) {
            if (round > 2) {
                // Others keep winning this document, or it keeps changing. Step out of their rhythm.
                retrier.sleep(Duration.ofMillis(environment.random().nextInt(Math.min(round, 20) * 5)));
            }
        }
    }

    private WriteRounds roundsFor(List<Change> changes, IndexCatalog catalog, ApplyResult result) {
        WriteRounds rounds = new WriteRounds(schema, reader, indexes, fence, held, recentReads, catalog, result);
        rounds.add(changes, environment);
        return rounds;
    }

    @Override
    public void close() {
        lanes.close();
    }
}
