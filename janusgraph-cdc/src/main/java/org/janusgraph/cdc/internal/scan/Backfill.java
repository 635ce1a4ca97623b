package org.janusgraph.cdc.internal.scan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.engine.Engine;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.read.ElementRead;
import org.janusgraph.cdc.internal.read.ElementScanner;
import org.janusgraph.cdc.internal.read.Elements;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.storage.RowRange;

/** Hands the engine every element that has a document, together with the cells that the scan has already read. */
final class Backfill {
    private final Retrier retrier;

    private final Engine engine;

    private final List<ManagedIndex> indexes;
    private final ElementScanner scanner;
    private final ScanRate rate;
    private final HashedTexts seen;

    /** @param seen takes the id of each document that the graph calls for */
    Backfill(
            Retrier retrier,
            Elements elements,
            Engine engine,
            List<ManagedIndex> indexes,
            ScanRate rate,
            HashedTexts seen) {
        this.seen = seen;
        this.retrier = retrier;

        this.engine = engine;

        this.indexes = indexes;
        this.scanner = elements.scanner(indexes);
        this.rate = rate;
    }

    CompletableFuture<?> write(RowRange range, Tally tally) {
        scanner.scan(range, new ReportingSink(indexes, tally) {
            @Override
            public boolean accept(List<ElementRead> reads, long readStartNanos) {
                rate.admit(reads.size());
                Map<ManagedIndex, Long> documents = new HashMap<>();
                List<ElementRead> wanted = new ArrayList<>();
                for (ElementRead read : reads) {
                    List<ManagedIndex> holding = indexes.stream()
                            .filter(index -> hasDocument(retrier, read, index))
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
                documents.forEach((index, count) -> tally.add(index.name(), Report.Count.EXPECTED, count));
                ReportingSink.record(engine.apply(wanted, indexes, readStartNanos), documents, tally);
                return true;
            }
        });
        return CompletableFuture.completedFuture(true);
    }

    static boolean hasDocument(Retrier retrier, ElementRead read, ManagedIndex index) {
        try {
            Document document = read.change().isCertain(index) ? retrier.get(() -> read.documentFor(index)) : null;
            return document != null && !document.isEmpty();
        } catch (UnreadableException e) {
            // The engine will refuse it, and so report it.
            return true;
        }
    }
}
