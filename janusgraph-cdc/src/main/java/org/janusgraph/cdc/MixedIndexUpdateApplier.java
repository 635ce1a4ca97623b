package org.janusgraph.cdc;

import java.time.Duration;
import java.util.Collection;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.change.ChangeSet;
import org.janusgraph.cdc.change.GivenIds;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.core.JanusGraph;

/** The worker's engine without Kafka: makes the documents of given elements current. Safe beside running workers. */
public final class MixedIndexUpdateApplier implements AutoCloseable {
    private final Engine engine;

    /** The graph stays the caller's to close. */
    public MixedIndexUpdateApplier(JanusGraph graph) {
        engine = new Engine(
                GraphConnection.borrow(graph),
                new Retrier(5, Duration.ofMillis(200), Duration.ofSeconds(5), Duration.ofSeconds(5)));
    }

    /**
     * Writes or deletes the elements' documents in every CDC-managed index. The outcome names what was refused.
     *
     * @throws OutageException if a server stays unavailable for several seconds; it is safe to call again
     */
    public Outcome apply(Collection<CdcElementChange> changes) {
        return engine.apply(ChangeSet.of(changes.stream()
                .flatMap(change -> GivenIds.elementsOf(engine.graph(), change.id()).stream())
                .collect(Collectors.toList())));
    }

    @Override
    public void close() {
        engine.close();
    }
}
