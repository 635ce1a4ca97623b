package org.janusgraph.cdc.capture;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.janusgraph.cdc.capture.kafka.Acknowledgements;
import org.janusgraph.cdc.capture.kafka.Publisher;
import org.janusgraph.cdc.capture.kafka.RecordQueue;
import org.janusgraph.cdc.capture.node.CaptureSettings;
import org.janusgraph.cdc.capture.node.CassandraYaml;
import org.janusgraph.cdc.capture.node.LocalNode;
import org.janusgraph.cdc.capture.node.StatementWatch;
import org.janusgraph.cdc.capture.read.ConnectorContext;
import org.janusgraph.cdc.capture.read.SegmentReader;
import org.janusgraph.cdc.capture.segment.Ledger;
import org.janusgraph.cdc.capture.segment.OverflowSentinel;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.Metric;
import org.janusgraph.cdc.common.MonitorServer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the parts together, and keeps them going through any outage. */
final class Capture {
    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);
    private static final Duration AFTER_FAILURE = Duration.ofMillis(500);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

    private final CaptureSettings settings;
    private final CassandraYaml yaml;

    Capture(CaptureSettings settings) {
        this.settings = settings;
        this.yaml = new CassandraYaml(
                settings.path(CaptureSettings.CASSANDRA_CONFIG).orElseThrow());
    }

    /** Never returns. It needs no orderly end, since whatever was not noted as done is sent again. */
    void run() throws InterruptedException {
        try (MonitorServer http = new MonitorServer(
                settings.text(CaptureSettings.HTTP_HOST),
                settings.number(CaptureSettings.HTTP_PORT),
                "http.host and http.port")) {
            Health health = new Health(Duration.ofMillis(settings.number(CaptureSettings.STALL)), http.registry());
            http.probe("/health", health::problem);
            while (true) {
                try (LocalNode node = new LocalNode(settings, yaml)) {
                    runBeside(node, health, http.registry());
                } catch (UnauthorizedException e) {
                    throw new CdcConfigurationException(
                            "Capture's Cassandra user lacks a permission: " + e.getMessage(), e);
                } catch (DriverException e) {
                    health.failed("Cassandra is unavailable: " + e.getMessage());
                    Thread.sleep(AFTER_FAILURE.toMillis());
                }
            }
        }
    }

    private void runBeside(LocalNode node, Health health, MeterRegistry registry) throws InterruptedException {
        requireCdc(node, yaml.cdcRaw());
        Path cdcRaw = node.cdcRaw();
        long limit = node.cdcRawLimitBytes();
        Path own = Path.of(cdcRaw + "_capture");
        Path state = settings.path(CaptureSettings.OFFSET_DIR).orElse(own);
        Path kept = settings.path(CaptureSettings.RELOCATION_DIR).orElse(own).resolve("error");
        try (Ledger ledger = new Ledger(state)) {
            Files.createDirectories(kept);
            ledger.lastSaved().ifPresent(health::currentAsOf);
            yaml.initialiseCassandra(state);
            DiskMetrics.register(registry, cdcRaw, limit, kept, ledger);
            RecordQueue queue = new RecordQueue(settings.connector().maxQueueSize());
            Acknowledgements acknowledgements = new Acknowledgements(ledger.acknowledged());
            Publisher publisher = new Publisher(
                    settings, queue, acknowledgements, Metric.CAPTURE_RECORDS.counter(registry, Tags.empty()));
            ConnectorContext connector =
                    new ConnectorContext(settings.connector(), node.session(), queue.forConnector());
            start(publisher, "publisher");
            start(new StatementWatch(node.session()), "statement-watch");
            start(() -> keepRequiringCdc(node, cdcRaw), "setting-watch");
            LOG.info("Capturing {}", cdcRaw);
            LossReporter losses = new LossReporter(
                    connector, publisher, acknowledgements, Metric.CAPTURE_LOSSES.counter(registry, Tags.empty()));
            keepSending(
                    new SegmentSender(
                            cdcRaw,
                            kept,
                            ledger,
                            new OverflowSentinel(cdcRaw),
                            new SegmentReader(connector),
                            publisher,
                            health,
                            losses),
                    health);
        } catch (IOException e) {
            throw new CdcConfigurationException(
                    "Cannot keep capture's state in " + state + ": " + e + ". Check " + CaptureSettings.OFFSET_DIR
                            + " and " + CaptureSettings.RELOCATION_DIR + ".",
                    e);
        }
    }

    /** A node that is restarted with CDC off looks like one that gets no writes. */
    private static void keepRequiringCdc(LocalNode node, Path cdcRaw) {
        while (true) {
            Uninterruptibles.sleepUninterruptibly(BETWEEN_LOOKS);
            try {
                requireCdc(node, Optional.of(cdcRaw));
            } catch (DriverException e) {
                LOG.debug("Cannot ask the node for its settings now", e);
            }
        }
    }

    private static void requireCdc(LocalNode node, Optional<Path> cdcRaw) {
        if (node.hasCdcOn()) {
            return;
        }
        try {
            if (cdcRaw.isPresent()) {
                new OverflowSentinel(cdcRaw.get()).remove();
            }
        } catch (IOException e) {
            LOG.debug("Cannot leave word of the loss in {}", cdcRaw.get(), e);
        }
        throw new CdcConfigurationException(
                "Cassandra runs with CDC off. Set cdc_enabled: true in cassandra.yaml, and restart it.");
    }

    private static void start(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setUncaughtExceptionHandler((dead, cause) -> CaptureMain.die(cause));
        thread.start();
    }

    private void keepSending(SegmentSender sender, Health health) throws InterruptedException {
        while (true) {
            try {
                sender.drain();
                Thread.sleep(settings.number(CaptureSettings.POLL));
            } catch (ExecutionException | DriverException | IOException e) {
                String source =
                        e instanceof ExecutionException ? "Kafka" : e instanceof IOException ? "the disk" : "Cassandra";
                health.failed(source + " failed: " + Throwables.getRootCause(e));
                Thread.sleep(AFTER_FAILURE.toMillis());
            }
        }
    }
}
