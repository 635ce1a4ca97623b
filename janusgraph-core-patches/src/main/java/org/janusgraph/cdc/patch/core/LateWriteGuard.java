package org.janusgraph.cdc.patch.core;

import com.google.common.base.Throwables;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.transaction.StandardJanusGraphTx;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the worker visit each element after a dual-mode commit's own index write has landed. The commit's marker asks
 * for a visit a little later. A write that took longer than that, or whose fate is unknown, leaves another marker.
 */
final class LateWriteGuard {
    private static final Logger LOG = LoggerFactory.getLogger(LateWriteGuard.class);
    private static final int PROMPT_SECONDS = 1;

    /** Elasticsearch holds a request for up to 60 s, and the client gives up on it after 30. */
    private static final List<Integer> IN_DOUBT_SECONDS = List.of(0, 5, 15, 45);

    private final WriterPolicy policy;
    private final StandardJanusGraph graph;
    private final ListMultimap<StaticBuffer, Marker> watched = ArrayListMultimap.create();

    /** Taken before any of the commit's events can exist. */
    private final long startNanos = System.nanoTime();

    LateWriteGuard(WriterPolicy policy, StandardJanusGraph graph) {
        this.policy = policy;
        this.graph = graph;
    }

    /** Remembers the element, and returns the marker to send with the commit. */
    Marker watch(StaticBuffer row, Marker marker) {
        watched.put(row, marker);
        return marker.delayedBy(PROMPT_SECONDS);
    }

    void indexesCommitted(Map<String, Throwable> failures) {
        if (watched.isEmpty()) {
            return;
        }
        if (failures.entrySet().stream()
                .anyMatch(failure -> policy.isDual(failure.getKey()) && mayStillLand(failure.getValue()))) {
            markAgain(IN_DOUBT_SECONDS);
        } else if (System.nanoTime() - startNanos >= TimeUnit.SECONDS.toNanos(PROMPT_SECONDS)) {
            markAgain(List.of(0));
        }
    }

    /** A refused connection carried no request, and a reply of any kind ends one. The rest were cut off midway. */
    private static boolean mayStillLand(Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        return causes.stream().noneMatch(ConnectException.class::isInstance)
                && !String.valueOf(Throwables.getRootCause(failure).getMessage())
                        .startsWith("Failure(s) in Elasticsearch bulk");
    }

    private void markAgain(List<Integer> delays) {
        try {
            StandardJanusGraphTx tx = (StandardJanusGraphTx) graph.newTransaction();
            try {
                for (Map.Entry<StaticBuffer, Marker> element : watched.entries()) {
                    List<Entry> markers = Lists.transform(
                            delays,
                            delay -> StaticArrayEntry.of(
                                    element.getValue().delayedBy(delay).toColumn()));
                    tx.getTxHandle().mutateEdges(element.getKey(), List.of(), markers);
                }
                tx.commit();
            } finally {
                tx.close();
            }
        } catch (BackendException | RuntimeException e) {
            // The data is committed, so the caller's commit must not fail.
            LOG.error(
                    "Could not tell the CDC worker about a late index write; {} documents may need a repair",
                    watched.size(),
                    e);
        }
    }
}
