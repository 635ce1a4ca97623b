package org.janusgraph.cdc.capture;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.janusgraph.cdc.capture.segment.Ledger;
import org.janusgraph.cdc.capture.segment.Segment;
import org.janusgraph.cdc.common.Metric;

/** Read from the disk at each scrape, so that they are true when capture is stuck. */
final class DiskMetrics {
    private DiskMetrics() {}

    static void register(MeterRegistry registry, Path cdcRaw, long limitBytes, Path kept, Ledger ledger) {
        Metric.CAPTURE_RAW_LIMIT.gauge(registry, Tags.empty(), () -> limitBytes);
        Metric.CAPTURE_RAW_USED.gauge(
                registry,
                Tags.empty(),
                () -> logsIn(cdcRaw).mapToLong(File::length).sum());
        Metric.CAPTURE_KEPT_SEGMENTS.gauge(
                registry, Tags.empty(), () -> logsIn(kept).count());
        Metric.CAPTURE_BACKLOG.gauge(registry, Tags.empty(), () -> {
            try {
                return Segment.allIn(cdcRaw).stream()
                        .mapToLong(segment -> Math.max(
                                0, segment.synced() - ledger.get(segment.name()).position()))
                        .sum();
            } catch (IOException e) {
                return Double.NaN;
            }
        });
    }

    private static Stream<File> logsIn(Path folder) {
        return Stream.ofNullable(folder.toFile().listFiles((parent, name) -> name.endsWith(".log")))
                .flatMap(Stream::of);
    }
}
