package org.janusgraph.cdc.internal.scan;

import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.engine.RefusedDocument;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.read.ElementScanner;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/** Enters what a scan could not read, and what the engine did, into a tally. */
abstract class ReportingSink implements ElementScanner.Sink {
    private final List<ManagedIndex> indexes;
    private final Tally tally;

    ReportingSink(List<ManagedIndex> indexes, Tally tally) {
        this.indexes = indexes;
        this.tally = tally;
        indexes.forEach(index -> tally.add(index.name(), Report.Count.EXPECTED, 0));
    }

    @Override
    public final void unreadable(String where, UnreadableException cause) {
        for (ManagedIndex index : indexes) {
            tally.add(index.name(), Report.Count.FAILED, where, String.valueOf(cause.getMessage()));
            tally.markIncomplete(index.name());
        }
    }

    /** @throws UnusableIndexException if an index went away meanwhile */
    static void record(ApplyResult outcome, Map<ManagedIndex, Long> attempted, Tally tally) {
        outcome.requireIndexes();
        attempted.forEach((index, count) -> tally.add(index.name(), Report.Count.WRITTEN, count));
        for (RefusedDocument refusal : outcome.refusals()) {
            tally.add(refusal.index(), Report.Count.WRITTEN, -1);
            tally.add(refusal.index(), Report.Count.FAILED, refusal.element(), refusal.reason());
        }
    }
}
