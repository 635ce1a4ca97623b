package org.janusgraph.cdc;

import java.nio.file.Path;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.audit.Auditor;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.common.PropertiesFile;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.core.JanusGraph;

/**
 * Verifies, repairs and backfills a graph's mixed indexes, with CDC on or off, beside live writers and workers. Each
 * method waits out an outage of about five minutes, and then throws {@link OutageException}.
 */
public final class MixedIndexRepair implements AutoCloseable {
    private final GraphConnection graph;
    private final Engine engine;
    private final Auditor auditor;

    private MixedIndexRepair(GraphConnection graph) {
        this.graph = graph;
        this.engine = Engine.ofAllIndexes(graph, Retrier.forCommand());
        this.auditor = new Auditor(engine, outcome -> {});
    }

    /** The graph stays the caller's to close. */
    public static MixedIndexRepair of(JanusGraph graph) {
        return new MixedIndexRepair(GraphConnection.borrow(graph));
    }

    /** @param properties a graph's file, or a worker's that names one in {@code cdc.graph-config} */
    public static MixedIndexRepair open(Path properties) {
        String named = PropertiesFile.read(properties).get(Setting.GRAPH_CONFIG.key());
        return new MixedIndexRepair(
                GraphConnection.openExisting(named == null ? properties : properties.resolveSibling(named.strip())));
    }

    /** Counts missing, stale and orphaned documents. It changes nothing. */
    public Report verify(ScanOptions options) {
        return auditor.verify(options);
    }

    /** Fixes what {@link #verify} would find, makes a dropped index anew, and enables a new one. */
    public Report repair(ScanOptions options) {
        return auditor.repair(options, true);
    }

    /** Waits until new keys are REGISTERED, writes every document, deletes the others, and enables the indexes. */
    public Report backfill(ScanOptions options) {
        return auditor.backfill(options);
    }

    @Override
    public void close() {
        auditor.close();
        engine.close();
        graph.close();
    }
}
