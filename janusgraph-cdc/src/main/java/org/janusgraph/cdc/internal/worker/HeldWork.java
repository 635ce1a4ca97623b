package org.janusgraph.cdc.internal.worker;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.engine.HeldIndexes;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Throttle;
import org.janusgraph.cdc.internal.source.Source;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows for which indexes one source has events that were passed by, and has it deliver them again. Not thread-safe. */
public final class HeldWork {
    private static final Logger LOG = LoggerFactory.getLogger(HeldWork.class);

    /** By index id. */
    private final Map<Long, String> reasons = new TreeMap<>();

    private final Throttle warnings;
    private final Source source;
    private final HeldIndexes held;
    private final RepairRequests repairs;
    private final Telemetry telemetry;

    public HeldWork(
            Environment environment, Source source, HeldIndexes held, RepairRequests repairs, Telemetry telemetry) {
        this.source = source;
        this.held = held;
        this.repairs = repairs;
        this.telemetry = telemetry;
        this.warnings = new Throttle(environment, Duration.ofMinutes(1));
    }

    void note(ApplyResult result) {
        result.unusableIndexes().forEach((index, reason) -> {
            reasons.put(index.id(), reason);
            if (!result.wasHeld(index)) {
                repairs.in(index.backingIndex(), reason);
                held.hold(index.id(), reason);
            }
        });
    }

    void rewindIfReleased() {
        if (reasons.isEmpty()) {
            return;
        }
        if (reasons.keySet().removeIf(id -> !held.contains(id))) {
            LOG.info("A held index is back, or no longer in use. Reading the held changes again.");
            source.rewind();
        }
        telemetry.holding(this, reasons.values());
        if (!reasons.isEmpty() && warnings.tryAcquire()) {
            LOG.error(
                    "Holding offsets, because {}. The other indexes go on. If it was dropped, run janusgraph-cdc repair to make it anew, or disable it.",
                    String.join(" and ", reasons.values()));
        }
    }
}
