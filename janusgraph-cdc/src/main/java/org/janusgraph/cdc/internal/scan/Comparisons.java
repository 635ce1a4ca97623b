package org.janusgraph.cdc.internal.scan;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.engine.Engine;
import org.janusgraph.cdc.internal.graph.Neighbour;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.index.IndexWriter;
import org.janusgraph.cdc.internal.read.Elements;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.jspecify.annotations.Nullable;

/** Makes the comparisons of one scan after another. They share the threads on which drift is confirmed. */
public final class Comparisons implements AutoCloseable {
    private final Environment.ThreadPool threads;
    private final Environment environment;
    private final Retrier retrier;
    private final StoredGraph graph;
    private final Elements elements;
    private final Engine engine;
    private final Consumer<ApplyResult> repaired;

    /** @param repaired sees what the engine made of each batch of drifted documents */
    public Comparisons(
            Environment environment,
            Retrier retrier,
            StoredGraph graph,
            Elements elements,
            Engine engine,
            Consumer<ApplyResult> repaired) {
        this.environment = environment;
        this.retrier = retrier;
        this.graph = graph;
        this.elements = elements;
        this.engine = engine;
        this.repaired = repaired;
        this.threads = environment.newPool("cdc-confirm", 2);
    }

    Comparison toVerify(ScanOptions options, List<DocumentChecker> checkers, ScanRate rate) {
        return make(options, checkers, rate, null, false);
    }

    /** @param mayDeleteAny whether to delete whatever is not known to be another graph's */
    Comparison toRepair(ScanOptions options, List<DocumentChecker> checkers, ScanRate rate, boolean mayDeleteAny) {
        return make(
                options,
                checkers,
                rate,
                changes -> {
                    ApplyResult result = engine.apply(changes);
                    repaired.accept(result);
                    return result;
                },
                mayDeleteAny);
    }

    private Comparison make(
            ScanOptions options,
            List<DocumentChecker> checkers,
            ScanRate rate,
            @Nullable Function<ChangeSet, ApplyResult> repair,
            boolean mayDeleteAny) {
        Executor later = environment.delayed(options.settleTime(), threads);
        Supplier<List<Neighbour>> neighbours = Suppliers.memoize(() -> retrier.get(() -> Neighbour.allOf(graph)));
        Comparison comparison = new Comparison(retrier, graph.name(), elements, options, checkers, rate, mayDeleteAny);
        for (DocumentChecker checker : checkers) {
            DocumentOwnership owner =
                    new DocumentOwnership(retrier, graph, elements, checker, neighbours, mayDeleteAny);
            comparison.use(checker, owner, new DriftConfirmer(retrier, checker, owner, later, repair));
        }
        return comparison;
    }

    /** The parts that write every document of these indexes, and add their ids to what the comparison has seen. */
    List<ScanPart> backfill(ScanOptions options, List<ManagedIndex> indexes, ScanRate rate, Comparison comparison) {
        return ScanPart.ofRanges(
                elements.shard(options.shard(), options.shards()),
                new Backfill(retrier, elements, engine, indexes, rate, comparison.seen)::write);
    }

    /** After a backfill of an index that cannot be compared with the graph. */
    void removeOrphans(ScanOptions options, IndexWriter writer, ManagedIndex index, Comparison written, Tally tally) {
        new OrphanRemover(retrier, graph, elements, engine, writer, index)
                .remove(elements.shard(options.shard(), options.shards()), written.seen, written.mayDeleteAny, tally);
    }

    @Override
    public void close() {
        threads.close();
    }
}
