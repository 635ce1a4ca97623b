package org.janusgraph.cdc.internal.index.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.janusgraph.cdc.internal.index.UnusableIndexException;

/** Searches of one index that count only if every shard has answered. */
final class Searches {
    /** A page of the longest ids fits, and so does a page of each thread in the heap. */
    private static final int MAX_REPLY_BYTES = 4 << 20;

    private static final String KEPT =
            "_scroll_id,timed_out,_shards.failed,_shards.total,_shards.successful,hits.hits._id,hits.hits._source";

    private static final String CLOSED = "index_closed_exception";

    private final SearchClient client;
    private final String name;
    private final Runnable requireIndex;

    Searches(SearchClient client, String name, Runnable requireIndex) {
        this.client = client;
        this.name = name;
        this.requireIndex = requireIndex;
    }

    boolean isClosed() {
        return client.send(
                        "GET", SearchClient.path(name, "_count"), Map.of("terminate_after", "1"), null, 400, 403, 404)
                .reason
                .startsWith(CLOSED);
    }

    JsonNode count() {
        return send(SearchClient.path(name, "_count"), Map.of(), Map.of());
    }

    JsonNode randomHits(int count, boolean withSource) {
        Map<String, Object> query = Map.of("function_score", Map.of("random_score", Map.of()));
        return hitsOf(send(
                SearchClient.path(name, "_search"),
                Map.of("filter_path", KEPT),
                Map.of("size", count, "_source", withSource, "query", query)));
    }

    /** One slice, from 0, in storage order. The sink gets each page's hits, and returns whether to go on. */
    void scroll(int slice, int slices, int pageSize, boolean withSource, Predicate<JsonNode> sink) {
        Map<String, Object> request = new HashMap<>(Map.of("size", pageSize, "_source", withSource, "sort", "_doc"));
        if (slices > 1) {
            request.put("slice", Map.of("id", slice, "max", slices));
        }
        // A first page that fails tells no id to close it by, and one with sources may well be too long.
        String life = withSource ? "1m" : "10m";
        try (Scroll scroll = new Scroll(request, life)) {
            while (!hitsOf(scroll.page).isEmpty() && sink.test(hitsOf(scroll.page))) {
                scroll.turnPage();
            }
        }
    }

    /** A node holds only so many, so one is closed however its reading ends. */
    private final class Scroll implements AutoCloseable {
        private final String life;
        JsonNode page;

        Scroll(Map<String, Object> request, String life) {
            this.life = life;
            page = send(SearchClient.path(name, "_search"), Map.of("scroll", life, "filter_path", KEPT), request);
        }

        void turnPage() {
            page = send("/_search/scroll", Map.of("filter_path", KEPT), Map.of("scroll", life, "scroll_id", id()));
        }

        private String id() {
            return page.path("_scroll_id").asText();
        }

        @Override
        public void close() {
            client.send("DELETE", "/_search/scroll", Map.of(), SearchClient.json(Map.of("scroll_id", id())), 404);
        }
    }

    /** An answer from only some of the shards comes with status 200, and need not list a failure. */
    private JsonNode send(String path, Map<String, String> parameters, Map<String, Object> request) {
        SearchClient.Reply reply =
                client.send(MAX_REPLY_BYTES, "POST", path, parameters, SearchClient.json(request), 400, 404);
        if (reply.reason.startsWith(CLOSED)) {
            throw new UnusableIndexException("the search index " + name + " is closed");
        }
        if (reply.status == 400) {
            throw client.outage(name + " refused a search: " + reply.reason);
        }
        if (reply.status == 404
                || reply.body.at("/_shards/successful").asInt()
                        < reply.body.at("/_shards/total").asInt()
                || reply.body.at("/_shards/failed").asInt() > 0
                || reply.body.path("timed_out").asBoolean()) {
            requireIndex.run();
            throw client.outage(name + " did not answer a search from all of its shards");
        }
        return reply.body;
    }

    private static JsonNode hitsOf(JsonNode page) {
        return page.at("/hits/hits");
    }
}
