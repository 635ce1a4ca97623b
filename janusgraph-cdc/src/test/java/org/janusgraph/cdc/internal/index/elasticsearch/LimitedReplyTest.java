package org.janusgraph.cdc.internal.index.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.http.HttpHost;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.RequestOptions;
import org.elasticsearch.client.RestClient;
import org.junit.jupiter.api.Test;

/** On a stand-in server, since Elasticsearch 7 never sends a search's reply in chunks. */
class LimitedReplyTest {
    @Test
    void chunkedReplyIsReadUpToTheLimitAndNoFurther() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(new byte[100_000]);
            exchange.close();
        });
        server.start();
        try (RestClient client = RestClient.builder(
                        new HttpHost(loopback, server.getAddress().getPort()))
                .build()) {
            assertThat(read(client, 100_000)).hasSize(100_000);
            assertThatThrownBy(() -> read(client, 99_999)).hasMessageContaining("over 99999 bytes");
        } finally {
            server.stop(0);
        }
    }

    private static byte[] read(RestClient client, int limit) throws IOException {
        RequestOptions.Builder options = RequestOptions.DEFAULT.toBuilder();
        options.setHttpAsyncResponseConsumerFactory(() -> new LimitedReply(limit));
        Request request = new Request("GET", "/");
        request.setOptions(options);
        return client.performRequest(request).getEntity().getContent().readAllBytes();
    }
}
