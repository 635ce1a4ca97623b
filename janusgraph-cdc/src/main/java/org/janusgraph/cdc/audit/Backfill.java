package org.janusgraph.cdc.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.TokenRange;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.read.ElementRead;
import org.janusgraph.cdc.read.ElementScanner;
import org.janusgraph.cdc.schema.ManagedIndex;

/** Hands the engine every element that has a document, together with the cells that the scan has already read. */
final class Backfill {
    private final Engine engine;
    private final List<ManagedIndex> indexes;
    private final ElementScanner scanner;
    private final Pace pace;
    private final Fingerprints seen;

    /** @param seen takes the id of each document that the graph calls for */
    Backfill(Engine engine, List<ManagedIndex> indexes, Pace pace, Fingerprints seen) {
        this.seen = seen;
        this.engine = engine;
        this.indexes = indexes;
        this.scanner = engine.scanner(indexes);
        this.pace = pace;
    }

    CompletableFuture<?> write(TokenRange range, Report report) {
        scanner.scan(range, new Findings(indexes, report) {
            @Override
            public boolean accept(List<ElementRead> reads, long readStartNanos) {
                pace.admit(reads.size());
                Map<ManagedIndex, Long> documents = new HashMap<>();
                List<ElementRead> wanted = new ArrayList<>();
                for (ElementRead read : reads) {
                    List<ManagedIndex> holding = indexes.stream()
                            .filter(index -> hasDocument(engine, read, index))
                            .collect(Collectors.toList());
                    for (ManagedIndex index : holding) {
                        documents.merge(index, 1L, Long::sum);
                        seen.add(index, read.change().element().documentId());
                    }
                    if (!holding.isEmpty()) {
                        read.change().narrowTo(holding);
                        wanted.add(read);
                    }
                }
                documents.forEach((index, count) -> report.add(index.name(), Report.Count.EXPECTED, count));
                Findings.record(engine.apply(wanted, indexes, readStartNanos), documents, report);
                return true;
            }
        });
        return CompletableFuture.completedFuture(true);
    }

    static boolean hasDocument(Engine engine, ElementRead read, ManagedIndex index) {
        try {
            Document document =
                    read.change().isCertain(index) ? engine.retrier().get(() -> read.documentFor(index)) : null;
            return document != null && !document.isEmpty();
        } catch (UnreadableException e) {
            // The engine will refuse it, and so report it.
            return true;
        }
    }
}
