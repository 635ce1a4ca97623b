package org.janusgraph.cdc.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves {@code /metrics} and probes. */
public final class MonitorServer implements AutoCloseable {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final HttpServer server;
    /** On the server's own thread, one client that stalls would fail every probe. */
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("cdc-http-%d")
            .setDaemon(true)
            .build());

    /** @param settings the keys to name if the address cannot be used */
    public MonitorServer(String host, int port, String settings) {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName(host)[0], port), 0);
        } catch (IOException e) {
            throw new CdcConfigurationException(
                    "Cannot listen on " + host + ":" + port + ": " + e.getMessage() + ". Check " + settings + ".", e);
        }
        server.setExecutor(threads);
        serve("/metrics", () -> Map.entry(200, registry.scrape()));
        server.start();
    }

    public MeterRegistry registry() {
        return registry;
    }

    /** Answers 200, or 503 with the problem. */
    public void probe(String path, Supplier<Optional<String>> problem) {
        serve(
                path,
                () -> problem.get().map(reason -> Map.entry(503, reason + "\n")).orElse(Map.entry(200, "ok\n")));
    }

    private void serve(String path, Supplier<Map.Entry<Integer, String>> answer) {
        server.createContext(path, exchange -> {
            Map.Entry<Integer, String> reply = answer.get();
            byte[] body = reply.getValue().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(reply.getKey(), head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
            exchange.close();
        });
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
