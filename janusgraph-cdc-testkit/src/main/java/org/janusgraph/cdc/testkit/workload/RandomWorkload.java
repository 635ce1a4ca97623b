package org.janusgraph.cdc.testkit.workload;

import java.util.ArrayList;
import java.util.List;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphTransaction;

/**
 * Small random transactions over every kind of relation. An instance belongs to one thread and touches only the
 * vertices it created, so several can share a graph. JanusGraph assigns ids at random and orders edges by them, so a
 * seed repeats the mix of changes but not every detail.
 */
public final class RandomWorkload {
    private static final int MAX_CHANGES = 6;

    private final JanusGraph graph;
    private final long seed;
    private final Dice dice;
    private final boolean avoidStockDrift;

    /** Vertices that may exist. All else is read from the graph, since a failed commit may be applied in any part. */
    private final List<Object> vertexIds = new ArrayList<>();

    public RandomWorkload(JanusGraph graph, long seed) {
        this(graph, seed, false);
    }

    private RandomWorkload(JanusGraph graph, long seed, boolean avoidStockDrift) {
        this.graph = graph;
        this.seed = seed;
        this.dice = new Dice(seed);
        this.avoidStockDrift = avoidStockDrift;
    }

    /** Leaves out the changes after which stock JanusGraph's own synchronous indexing is wrong. */
    public static RandomWorkload avoidingStockDrift(JanusGraph graph, long seed) {
        return new RandomWorkload(graph, seed, true);
    }

    /** Once per graph. */
    public static void defineSchema(JanusGraph graph) {
        WorkloadSchema.define(graph);
    }

    /** One transaction. If it throws, the workload can go on. */
    public void commit() {
        JanusGraphTransaction tx = graph.newTransaction();
        try {
            RandomChanges changes = new RandomChanges(tx, dice, vertexIds, avoidStockDrift);
            for (int left = 1 + dice.below(MAX_CHANGES); left > 0; left--) {
                changes.makeOne();
            }
            tx.commit();
            changes.forgetRemovedVertices();
        } finally {
            if (tx.isOpen()) {
                tx.rollback();
            }
        }
    }

    public void commit(int transactions) {
        for (int i = 0; i < transactions; i++) {
            commit();
        }
    }

    @Override
    public String toString() {
        return "RandomWorkload with seed " + seed;
    }
}
