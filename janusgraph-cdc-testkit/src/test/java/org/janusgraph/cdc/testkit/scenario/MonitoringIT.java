package org.janusgraph.cdc.testkit.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.common.Metric;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.Http;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Ports;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Metrics, probes and the heartbeat behind them. */
class MonitoringIT extends Scenario {
    private static final Pattern METRIC = Pattern.compile("janusgraph_cdc_\\w+");

    private final int port = Ports.free();

    @Test
    @Tag("core")
    void probesTellAQuietGraphFromDeadCaptureAndFromADeadIndex() throws IOException {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        ChildJvm worker = startDaemon(
                proxy.graphOverrides(),
                Map.of(
                        "cdc.http.port",
                        "" + port,
                        "cdc.heartbeat-ms",
                        "200",
                        "cdc.stall-ms",
                        "2000",
                        "cdc.retry.limit",
                        "0"));
        addVertex("name", "Ada");
        assertIndexEqualsGraph();

        eventually(() -> assertThat(metric("lag_seconds")).isLessThan(1));
        await().during(Duration.ofSeconds(3))
                .atMost(PATIENCE)
                .until(() -> ready().equals("200 ok") && metric("lag_seconds") < 2);
        assertThat(metric("commit_to_indexed_seconds_count")).isBetween(1.0, 2.0);
        assertThat(metric("documents_total")).isOne();
        assertShippedFilesNameOnlyRealMetrics();

        stack.capture().pause();
        eventually(() -> assertThat(ready()).startsWith("503").contains("no heartbeat comes back"));
        assertThat(List.of(metric("silence_seconds"), metric("lag_seconds"))).allMatch(seconds -> seconds > 2);
        awaitOutput(worker, "No heartbeat comes back");
        stack.capture().resume();
        eventually(() -> assertThat(ready()).isEqualTo("200 ok"));

        proxy.refuseConnections();
        addVertex("name", "Charles");
        eventually(() -> assertThat(ready()).startsWith("503").contains("Index 'search' is unavailable"));
        assertThat(metric("lag_events")).isPositive();
        assertThat(metric("silence_seconds")).isZero();
        assertThat(Http.get(port, "/live").statusCode()).isEqualTo(200);
        proxy.reset();
        eventually(() -> assertThat(ready()).isEqualTo("200 ok"));
        assertIndexEqualsGraph();
    }

    @Test
    void heartbeatsLeaveNothingToSeeAndAnEmbedderGetsItsMetrics() {
        openWithSchema(Mode.CDC_ONLY);
        String cells = "SELECT count(*) FROM " + fixture.keyspace() + ".edgestore";
        long before = stack.cql().execute(cells).one().getLong(0);
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        CdcIndexUpdateWorker worker = closeLater(CdcIndexUpdateWorker.start(
                graph, workerConfiguration(Map.of("cdc.heartbeat-ms", "50")).withMeterRegistry(registry)));
        fixture.awaitConsumed(PATIENCE);
        double settled = registry.get("janusgraph.cdc.events").counter().count();
        long records = new RawTopic(fixture).read().size();
        eventually(() -> assertThat(fixture.committedOffsets().values().stream()
                        .mapToLong(Long::longValue)
                        .sum())
                .isGreaterThan(records + 300));
        // Each look at the topic adds a record to each partition.
        assertThat(registry.get("janusgraph.cdc.events").counter().count())
                .as("heartbeats are no events")
                .isPositive()
                .isLessThan(settled + 50);
        assertThat(worker.problem()).isEmpty();
        worker.close();

        assertThat(registry.getMeters()).isEmpty();
        assertThat(stack.cql().execute(cells).one().getLong(0)).isEqualTo(before);
        assertThat(graph.traversal().V().toList()).isEmpty();
        List<String> beats = new RawTopic(fixture)
                .read().stream()
                        .map(record -> new String(record.key(), UTF_8))
                        .filter(key -> key.contains("/////wBI"))
                        .toList();
        assertThat(Set.copyOf(beats))
                .as("later tombstones replace earlier ones")
                .hasSizeLessThan(beats.size() * 2 / 3);
    }

    private void assertShippedFilesNameOnlyRealMetrics() throws IOException {
        String scrapes = Http.get(port, "/metrics").body()
                + Http.get(stack.capture().port(), "/metrics").body();
        Set<String> served = names(scrapes);
        for (String file :
                List.of("deploy/alerts.yml", "deploy/dashboard.json", "docs/monitoring.md", "docs/runbook.md")) {
            assertThat(names(Files.readString(Classpaths.root().resolve(file))))
                    .as(file)
                    .isNotEmpty()
                    .isSubsetOf(served);
        }
        assertThat(names(Files.readString(Classpaths.root().resolve("docs/monitoring.md"))))
                .hasSize(Metric.values().length);
    }

    private static Set<String> names(String text) {
        return METRIC.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }

    private String ready() {
        java.net.http.HttpResponse<String> reply = Http.get(port, "/ready");
        return reply.statusCode() + " " + reply.body().strip();
    }

    private double metric(String name) {
        return Http.metric(port, "janusgraph_cdc_" + name);
    }
}
