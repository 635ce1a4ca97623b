package org.janusgraph.cdc.testkit.oracle;

import java.util.function.Consumer;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphTransaction;

/** A read in a transaction of its own, past the database cache. One left open would block schema changes. */
final class UncachedRead {
    private UncachedRead() {}

    static void run(JanusGraph graph, Consumer<JanusGraphTransaction> read) {
        JanusGraphTransaction tx =
                graph.buildTransaction().readOnly().skipDBCacheRead().start();
        try {
            read.accept(tx);
        } finally {
            tx.rollback();
        }
    }
}
