package org.janusgraph.cdc.internal.index.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.http.HttpHost;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.RestClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** On stand-in servers, since a real node cannot be made to die in the middle of a request. */
class RequestBodyTest {
    @Test
    @Timeout(30)
    void nextNodeGetsAllOfABodyThatTheFirstBrokeOff() throws IOException {
        byte[] body = new byte[20_000_001];
        new Random(1).nextBytes(body);
        AtomicInteger attempts = new AtomicInteger();
        AtomicReference<byte[]> received = new AtomicReference<>();
        HttpHandler handler = exchange -> {
            if (attempts.incrementAndGet() == 1) {
                throw new IOException("died after " + exchange.getRequestBody().readNBytes(1_000).length);
            }
            received.set(exchange.getRequestBody().readAllBytes());
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        };
        HttpServer one = serve(handler);
        HttpServer two = serve(handler);
        try (RestClient client = RestClient.builder(hostOf(one), hostOf(two)).build()) {
            Request request = new Request("POST", "/");
            request.setEntity(new RequestBody(body));
            client.performRequest(request);
        } finally {
            one.stop(0);
            two.stop(0);
        }

        assertThat(attempts).hasValue(2);
        assertThat(received.get()).isEqualTo(body);
    }

    private static HttpServer serve(HttpHandler handler) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", handler);
        server.start();
        return server;
    }

    private static HttpHost hostOf(HttpServer server) {
        return new HttpHost(
                server.getAddress().getAddress(), server.getAddress().getPort());
    }
}
