package org.janusgraph.cdc.internal.scan;

import org.janusgraph.cdc.audit.Report;

/** What one worker's share of one pass of the sweep found. */
public final class SweepResult {
    private final int partsDone;
    private final int parts;
    private final Report report;

    SweepResult(int partsDone, int parts, Report report) {
        this.partsDone = partsDone;
        this.parts = parts;
        this.report = report;
    }

    public Report report() {
        return report;
    }

    @Override
    public String toString() {
        return partsDone + " of " + parts + " parts: " + report.summary();
    }
}
