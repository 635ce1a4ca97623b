package org.janusgraph.cdc.testkit.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.janusgraph.cdc.testkit.stack.Ports;
import org.janusgraph.cdc.testkit.stack.Unchecked;

/** The proxy's HTTP on both sides. Bodies are plain text in between. */
final class Wire {
    /** These describe one connection or one encoding of the body, so they do not carry over. */
    private static final Set<String> DROPPED_HEADERS = Set.of(
            "accept-encoding",
            "connection",
            "content-encoding",
            "content-length",
            "expect",
            "host",
            "http2-settings",
            "transfer-encoding",
            "upgrade");

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final int serverPort;

    Wire(int serverPort) {
        this.serverPort = serverPort;
    }

    static Request read(HttpExchange exchange) throws IOException {
        boolean gzip = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
        InputStream body = gzip ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
        URI uri = exchange.getRequestURI();
        return new Request(
                exchange.getRequestMethod(),
                uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()),
                endToEnd(exchange.getRequestHeaders()),
                new String(body.readAllBytes(), UTF_8));
    }

    static void write(HttpExchange exchange, Reply reply) throws IOException {
        byte[] body = reply.body().getBytes(UTF_8);
        exchange.getResponseHeaders().putAll(reply.headers());
        if (body.length == 0 || exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(reply.status(), -1);
        } else {
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        }
        exchange.close();
    }

    Reply forward(Request request) {
        HttpRequest.Builder builder = HttpRequest.newBuilder(
                        URI.create("http://" + Ports.HOST + ":" + serverPort + request.path()))
                .method(request.method(), BodyPublishers.ofString(request.body()));
        request.headers().forEach((name, values) -> values.forEach(value -> builder.header(name, value)));
        HttpResponse<String> response = Unchecked.get(() -> http.send(builder.build(), BodyHandlers.ofString()));
        return new Reply(response.statusCode(), endToEnd(response.headers().map()), response.body());
    }

    private static Map<String, List<String>> endToEnd(Map<String, List<String>> headers) {
        Map<String, List<String>> kept = new HashMap<>();
        headers.forEach((name, values) -> kept.put(name.toLowerCase(Locale.ROOT), values));
        kept.keySet().removeAll(DROPPED_HEADERS);
        return kept;
    }
}
