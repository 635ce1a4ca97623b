package org.janusgraph.cdc;

import java.nio.file.Path;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.common.settings.PropertiesFile;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.SystemEnvironment;
import org.janusgraph.cdc.internal.scan.Scans;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.internal.wiring.Indexing;
import org.janusgraph.core.JanusGraph;

/**
 * Verifies, repairs and backfills a graph's mixed indexes, with CDC on or off, beside live writers and workers. Each
 * method waits out an outage of about five minutes, and then throws {@link OutageException}.
 */
public final class MixedIndexRepair implements AutoCloseable {
    private final GraphConnection graph;
    private final Indexing indexing;
    private final Scans scans;

    private MixedIndexRepair(GraphConnection graph) {
        this.graph = graph;
        this.indexing = Indexing.ofAllIndexes(graph, Retrier.forCommand(SystemEnvironment.INSTANCE));
        this.scans = indexing.newScans(result -> {});
    }

    /** The graph stays the caller's to close. */
    public static MixedIndexRepair of(JanusGraph graph) {
        return new MixedIndexRepair(Graphs.borrow(graph));
    }

    /** @param properties a graph's file, or a worker's that names one in {@code cdc.graph-config} */
    public static MixedIndexRepair open(Path properties) {
        String named = PropertiesFile.read(properties).get(WorkerSettings.GRAPH_CONFIG.key());
        return new MixedIndexRepair(
                Graphs.openExisting(named == null ? properties : properties.resolveSibling(named.strip())));
    }

    /** Counts missing, stale and orphaned documents. It changes nothing. */
    public Report verify(ScanOptions options) {
        return scans.verify(options);
    }

    /** Fixes what {@link #verify} would find, makes a dropped index anew, and enables a new one. */
    public Report repair(ScanOptions options) {
        return scans.repair(options, true);
    }

    /** Waits until new keys are REGISTERED, writes every document, deletes the others, and enables the indexes. */
    public Report backfill(ScanOptions options) {
        return scans.backfill(options);
    }

    @Override
    public void close() {
        indexing.close();
        graph.close();
    }
}
