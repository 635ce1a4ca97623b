package org.janusgraph.cdc;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.apply.Refusal;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.change.GivenIds;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.SystemEnvironment;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.internal.wiring.Indexing;
import org.janusgraph.core.JanusGraph;

/** The worker's engine without Kafka: makes the documents of given elements current. Safe beside running workers. */
public final class MixedIndexUpdateApplier implements AutoCloseable {
    private final StoredGraph graph;
    private final Indexing indexing;

    /** The graph stays the caller's to close. */
    public MixedIndexUpdateApplier(JanusGraph graph) {
        GraphConnection connection = Graphs.borrow(graph);
        this.graph = connection.graph();
        this.indexing = Indexing.ofManagedIndexes(
                connection,
                new Retrier(
                        SystemEnvironment.INSTANCE,
                        5,
                        Duration.ofMillis(200),
                        Duration.ofSeconds(5),
                        Duration.ofSeconds(5)));
    }

    /**
     * Writes or deletes the elements' documents in every CDC-managed index. The outcome names what was refused.
     *
     * @throws OutageException if a server stays unavailable for several seconds; it is safe to call again
     */
    public Outcome apply(Collection<CdcElementChange> changes) {
        ApplyResult result = indexing.engine.apply(ChangeSet.of(changes.stream()
                .flatMap(change -> GivenIds.elementsOf(graph, change.id()).stream())
                .collect(Collectors.toList())));
        Map<String, String> missing = new TreeMap<>();
        result.unusableIndexes().forEach((index, reason) -> missing.put(index.name(), reason));
        return new Outcome(
                List.copyOf(Lists.transform(
                        result.refusals(),
                        refused -> new Refusal(refused.element().id(), refused.index(), refused.reason()))),
                missing,
                result.documentsByIndex());
    }

    @Override
    public void close() {
        indexing.close();
    }
}
