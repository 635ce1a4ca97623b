package org.janusgraph.cdc.internal.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.engine.Engine;
import org.janusgraph.cdc.internal.graph.IssuedIds;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.index.IndexWriter;
import org.janusgraph.cdc.internal.read.Elements;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.storage.RowRange;

/** Deletes the documents that have no element from an index that can list its ids and no more, as Lucene and Solr. */
final class OrphanRemover {
    private final Retrier retrier;
    private final StoredGraph graph;
    private final Elements elements;
    private final Engine engine;
    private final IndexWriter writer;
    private final ManagedIndex index;

    OrphanRemover(
            Retrier retrier,
            StoredGraph graph,
            Elements elements,
            Engine engine,
            IndexWriter writer,
            ManagedIndex index) {
        this.retrier = retrier;
        this.graph = graph;
        this.elements = elements;
        this.engine = engine;
        this.writer = writer;
        this.index = index;
    }

    /** @param written documents that are known to have an element */
    void remove(RowRange range, HashedTexts written, boolean mayDeleteAny, Tally tally) {
        List<String> unknown = new ArrayList<>();
        retrier.run(() -> {
            unknown.clear();
            writer.forEachId(index, id -> {
                if (!written.contains(index, id)) {
                    unknown.add(id);
                }
            });
        });
        List<Element> orphans = orphansAmong(unknown, range, tally);
        if (orphans.isEmpty()) {
            return;
        }
        long held = retrier.get(() -> writer.count(index));
        if (!mayDeleteAny && mayBeOfAnotherGraph(orphans, held)) {
            tally.failIndex(
                    index.name(),
                    orphans.size() + " of its " + held + " documents have no element, and may be another graph's."
                            + " If they are not, delete its documents and run this again");
            tally.markIncomplete(index.name());
            return;
        }
        ChangeSet changes = new ChangeSet();
        orphans.forEach(element -> changes.add(changeOf(element)));
        ReportingSink.record(engine.apply(changes), Map.of(index, (long) orphans.size()), tally);
    }

    private boolean mayBeOfAnotherGraph(List<Element> orphans, long held) {
        IssuedIds issued = retrier.get(() -> new IssuedIds(graph));
        return Comparison.isMassDelete(orphans.size(), held)
                || !orphans.stream().allMatch(element -> elements.wasGivenOut(element, issued));
    }

    private List<Element> orphansAmong(List<String> documentIds, RowRange range, Tally tally) {
        List<Change> changes = new ArrayList<>();
        for (String id : documentIds) {
            Element element = elements.namedExactly(id);
            if (element == null || !elements.fits(element, index)) {
                tally.add(index.name(), Report.Count.FAILED, id, "no element of this graph can have this document id");
            } else if (range.contains(element.row())) {
                changes.add(changeOf(element));
            }
        }
        return retrier.get(() -> {
            List<Element> orphans = new ArrayList<>();
            elements.read(changes, read -> {
                if (!Backfill.hasDocument(retrier, read, index)) {
                    orphans.add(read.change().element());
                }
            });
            return orphans;
        });
    }

    private Change changeOf(Element element) {
        return Change.ofDocuments(element, Set.of(index.id()), List.of());
    }
}
