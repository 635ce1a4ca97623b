package org.janusgraph.cdc.testkit.stack;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.apache.commons.lang3.StringUtils;

/** Asks a process on loopback. */
public final class Http {
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private Http() {}

    public static HttpResponse<String> get(int port, String path) {
        return get("http://" + Ports.HOST + ":" + port + path);
    }

    public static HttpResponse<String> get(String url) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .timeout(Duration.ofMinutes(1))
                .build();
        return Unchecked.get(() -> CLIENT.send(request, HttpResponse.BodyHandlers.ofString()));
    }

    /** The sum over its series. */
    public static double metric(int port, String name) {
        return get(port, "/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .map(line -> Double.parseDouble(StringUtils.substringAfterLast(line, " ")))
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("No metric " + name));
    }
}
