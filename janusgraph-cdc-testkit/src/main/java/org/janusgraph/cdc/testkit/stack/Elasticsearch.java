package org.janusgraph.cdc.testkit.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plain client that shares nothing with JanusGraph's or the worker's. */
public final class Elasticsearch {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int PAGE_SIZE = 5000;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final int port;

    public Elasticsearch(int port) {
        this.port = port;
    }

    /** JanusGraph's name for the index behind a mixed index. */
    public static String indexOf(String indexName, String mixedIndex) {
        return indexName + "_" + mixedIndex.toLowerCase(Locale.ROOT);
    }

    /** Throws on any status but 2xx. */
    public JsonNode request(String method, String path, @Nullable String body) {
        HttpResponse<String> response = send(method, path, body);
        if (response.statusCode() / 100 != 2) {
            throw new IllegalStateException(
                    "%s %s answered %d: %s".formatted(method, path, response.statusCode(), response.body()));
        }
        return Unchecked.get(() -> JSON.readTree(response.body()));
    }

    /** Whether there is an index or a document at the path. */
    public boolean exists(String path) {
        int status = send("HEAD", path, null).statusCode();
        if (status != 200 && status != 404) {
            throw new IllegalStateException("HEAD " + path + " answered " + status);
        }
        return status == 200;
    }

    /** Every document's source by its id, after a refresh. */
    public Map<String, JsonNode> documents(String esIndex) {
        requireAllShards(request("POST", "/" + esIndex + "/_refresh", null));
        Map<String, JsonNode> documents = new HashMap<>();
        JsonNode page = request("POST", "/" + esIndex + "/_search?scroll=1m&sort=_doc&size=" + PAGE_SIZE, null);
        while (true) {
            requireAllShards(page);
            JsonNode hits = page.path("hits").path("hits");
            hits.forEach(hit -> documents.put(hit.path("_id").asText(), hit.path("_source")));
            String scroll = "{\"scroll_id\":" + page.path("_scroll_id") + "}";
            if (hits.size() < PAGE_SIZE) {
                request("DELETE", "/_search/scroll", scroll);
                return documents;
            }
            page = request("POST", "/_search/scroll?scroll=1m", scroll);
        }
    }

    boolean isReady() {
        String health = "/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards=true&timeout=1s";
        return send("GET", health, null).statusCode() == 200;
    }

    /** A partial answer comes with status 200, and would look like missing documents. */
    private static void requireAllShards(JsonNode reply) {
        if (reply.path("_shards").path("failed").asInt() > 0) {
            throw new IllegalStateException("Some shards failed: " + reply.path("_shards"));
        }
    }

    private HttpResponse<String> send(String method, String path, @Nullable String body) {
        String separator = path.startsWith("/") ? "" : "/";
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + Ports.HOST + ":" + port + separator + path))
                .method(method, body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(body))
                .header("Content-Type", "application/json")
                .timeout(Duration.ofMinutes(1))
                .build();
        return Unchecked.get(() -> http.send(request, BodyHandlers.ofString()));
    }
}
