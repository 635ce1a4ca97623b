package org.janusgraph.cdc.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.ChangeSet;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.graph.IssuedIds;
import org.janusgraph.cdc.graph.TokenRange;
import org.janusgraph.cdc.schema.ManagedIndex;

/** Deletes the documents that have no element from a Lucene or Solr index, which can list its ids and no more. */
final class Leftovers {
    private final Engine engine;
    private final ManagedIndex index;
    private final boolean mayDeleteAny;

    Leftovers(Engine engine, ManagedIndex index, boolean mayDeleteAny) {
        this.engine = engine;
        this.index = index;
        this.mayDeleteAny = mayDeleteAny;
    }

    /** @param written documents that are known to have an element */
    void remove(TokenRange range, Fingerprints written, Report report) {
        List<String> unknown = new ArrayList<>();
        engine.retrier().run(() -> {
            unknown.clear();
            engine.forEachDocumentId(index, id -> {
                if (!written.contains(index, id)) {
                    unknown.add(id);
                }
            });
        });
        List<Element> orphans = orphansAmong(unknown, range, report);
        if (orphans.isEmpty()) {
            return;
        }
        long held = engine.count(index);
        if (!mayDeleteAny && mayBeOfAnotherGraph(orphans, held)) {
            report.failIndex(
                    index.name(),
                    orphans.size() + " of its " + held + " documents have no element, and may be another graph's."
                            + " If they are not, delete its documents and run this again");
            report.markIncomplete(index.name());
            return;
        }
        ChangeSet changes = new ChangeSet();
        orphans.forEach(element -> changes.add(changeOf(element)));
        Findings.record(engine.apply(changes), Map.of(index, (long) orphans.size()), report);
    }

    private boolean mayBeOfAnotherGraph(List<Element> orphans, long held) {
        IssuedIds issued = engine.retrier().get(() -> new IssuedIds(engine.graph()));
        return Comparison.isMassDelete(orphans.size(), held)
                || !orphans.stream().allMatch(element -> Ownership.wasGivenOut(element, issued, engine));
    }

    private List<Element> orphansAmong(List<String> documentIds, TokenRange range, Report report) {
        List<Change> changes = new ArrayList<>();
        for (String id : documentIds) {
            Element element = Inspector.elementIn(engine, id);
            if (element == null || !element.documentId().equals(id) || !Inspector.admits(engine, index, element)) {
                report.add(index.name(), Report.Count.FAILED, id, "no element of this graph can have this document id");
            } else if (range.contains(element.row())) {
                changes.add(changeOf(element));
            }
        }
        return engine.retrier().get(() -> {
            List<Element> orphans = new ArrayList<>();
            engine.read(changes, read -> {
                if (!Backfill.hasDocument(engine, read, index)) {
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
