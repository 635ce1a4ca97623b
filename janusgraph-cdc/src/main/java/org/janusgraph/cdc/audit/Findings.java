package org.janusgraph.cdc.audit;

import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.apply.Refusal;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.read.ElementScanner;
import org.janusgraph.cdc.schema.ManagedIndex;

/** Enters what a scan could not read, and what the engine did, into a report. */
abstract class Findings implements ElementScanner.Sink {
    private final List<ManagedIndex> indexes;
    private final Report report;

    Findings(List<ManagedIndex> indexes, Report report) {
        this.indexes = indexes;
        this.report = report;
        indexes.forEach(index -> report.add(index.name(), Report.Count.EXPECTED, 0));
    }

    @Override
    public final void unreadable(String where, UnreadableException cause) {
        for (ManagedIndex index : indexes) {
            report.add(index.name(), Report.Count.FAILED, where, String.valueOf(cause.getMessage()));
            report.markIncomplete(index.name());
        }
    }

    /** @throws IndexMissingException if an index went away meanwhile */
    static void record(Outcome outcome, Map<ManagedIndex, Long> attempted, Report report) {
        outcome.requireIndexes();
        attempted.forEach((index, count) -> report.add(index.name(), Report.Count.WRITTEN, count));
        for (Refusal refusal : outcome.refusals()) {
            report.add(refusal.index(), Report.Count.WRITTEN, -1);
            report.add(refusal.index(), Report.Count.FAILED, refusal.element(), refusal.reason());
        }
    }
}
