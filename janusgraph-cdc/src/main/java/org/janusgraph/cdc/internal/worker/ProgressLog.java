package org.janusgraph.cdc.internal.worker;

import java.time.Duration;
import java.util.Map;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.runtime.Throttle;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;

/** Keeps the metric of needed repairs current, and logs a line on progress and a reminder of each repair every minute. */
public final class ProgressLog implements Task {
    private static final Duration TICK = Duration.ofSeconds(2);

    private final Throttle lines;
    private final Retrier retrier;
    private final StoredSettings stored;
    private final SchemaWatcher schema;
    private final Telemetry telemetry;

    public ProgressLog(
            Environment environment,
            Retrier retrier,
            StoredSettings stored,
            SchemaWatcher schema,
            Telemetry telemetry) {
        this.retrier = retrier;
        this.stored = stored;
        this.schema = schema;
        this.telemetry = telemetry;
        this.lines = new Throttle(environment, Duration.ofMinutes(1));
    }

    @Override
    public Duration step() {
        Map<String, String> repairs = retrier.get(stored::repairsNeeded);
        telemetry.repairsNeeded(repairs.size());
        if (lines.tryAcquire()) {
            // So that an index has its metric before its first write.
            retrier.get(schema::read)
                    .indexes()
                    .forEach(index -> telemetry.documentsOf(index.name()).increment(0));
            telemetry.log();
            repairs.forEach(RepairRequests::warn);
        }
        return TICK;
    }
}
