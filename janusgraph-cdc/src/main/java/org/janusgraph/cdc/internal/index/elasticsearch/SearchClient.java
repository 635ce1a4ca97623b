package org.janusgraph.cdc.internal.index.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.io.CountingInputStream;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Ints;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.http.HttpHost;
import org.apache.http.util.EntityUtils;
import org.elasticsearch.client.Cancellable;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.RequestOptions;
import org.elasticsearch.client.Response;
import org.elasticsearch.client.ResponseException;
import org.elasticsearch.client.ResponseListener;
import org.elasticsearch.client.RestClient;
import org.elasticsearch.client.WarningsHandler;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.runtime.Completions;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticMajorVersion;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;
import org.janusgraph.diskstorage.es.rest.RestClientSetup;
import org.jspecify.annotations.Nullable;

/** JSON over HTTP, with the hosts, credentials and TLS of the graph's own settings. */
final class SearchClient implements Closeable {
    /** Writes dates as JanusGraph's own client does. */
    static final ObjectMapper JSON = new ObjectMapper().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);

    static final int MAX_REPLY_BYTES = 100 << 20;

    private static final int MAX_REASON_CHARS = 500;

    private final String server;
    private final RestClient http;
    private final Configuration settings;
    private volatile boolean usesMappingTypes;
    private volatile boolean canRequireAlias;

    /** A status and its body. */
    static final class Reply {
        final int status;
        final JsonNode body;
        final long bytes;

        /** The server's own words, if the status is not a success. They can quote a value. */
        final String reason;

        Reply(int status, JsonNode body, long bytes, String reason) {
            this.bytes = bytes;
            this.status = status;
            this.body = body;
            this.reason = reason;
        }
    }

    /** JanusGraph's setup keeps the low-level client to itself, except here. */
    private static final class Setup extends RestClientSetup {
        private @Nullable RestClient built;

        @Override
        protected RestClient getRestClient(HttpHost[] hosts, Configuration config) {
            built = super.getRestClient(hosts, config);
            throw new CancellationException(
                    "The rest would ask the server for its version, and wait for one that hangs");
        }

        RestClient build(Configuration settings) throws IOException {
            try {
                connect(settings);
            } catch (CancellationException expected) {
                // The client is built by then.
            }
            return requireNonNull(built);
        }
    }

    SearchClient(Configuration settings, String server) {
        this.server = server;
        this.settings = settings;
        try {
            this.http = new Setup().build(settings);
        } catch (IOException e) {
            throw new OutageException(server, e);
        }
    }

    /** Makes the requests that JanusGraph's provider makes when it is built, since it leaks its client if they fail. */
    void greet() {
        String version =
                send("GET", "/", Map.of(), null).body.at("/version/number").asText();
        int major = ElasticMajorVersion.parse(version).getValue();
        canRequireAlias = major > 7 || version.matches("7\\.1\\d\\..*");
        usesMappingTypes = major < 7 || (major == 7 && settings.get(ElasticSearchIndex.USE_MAPPING_FOR_ES7));
        send("GET", path("_cluster", "health"), Map.of("wait_for_status", "yellow", "timeout", "1s"), null);
        send("GET", path("_scripts", ElasticSearchIndex.determineIndexName(settings) + "-add"), Map.of(), null, 404);
    }

    static String path(String... segments) {
        return Arrays.stream(segments)
                .map(UrlEscapers.urlFormParameterEscaper()::escape)
                .collect(Collectors.joining("/", "/", ""));
    }

    static byte[] json(Object value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }

    boolean canRequireAlias() {
        return canRequireAlias;
    }

    boolean usesMappingTypes() {
        return usesMappingTypes;
    }

    /** Any status but success and the {@code expected} ones is an outage. */
    Reply send(String method, String path, Map<String, String> parameters, byte @Nullable [] body, int... expected) {
        return send(MAX_REPLY_BYTES, method, path, parameters, body, expected);
    }

    /** So is a longer reply, which is not read. */
    Reply send(
            int maxReplyBytes,
            String method,
            String path,
            Map<String, String> parameters,
            byte @Nullable [] body,
            int... expected) {
        Request request = new Request(method, path);
        request.addParameters(parameters);
        RequestOptions.Builder options =
                RequestOptions.DEFAULT.toBuilder().setWarningsHandler(WarningsHandler.PERMISSIVE);
        options.setHttpAsyncResponseConsumerFactory(() -> new LimitedReply(maxReplyBytes));
        request.setOptions(options);
        if (body != null) {
            request.setEntity(new RequestBody(body));
        }
        try {
            Response response = http.performRequest(request);
            CountingInputStream reply = new CountingInputStream(
                    response.getEntity() == null
                            ? InputStream.nullInputStream()
                            : response.getEntity().getContent());
            return new Reply(response.getStatusLine().getStatusCode(), JSON.readTree(reply), reply.getCount(), "");
        } catch (ResponseException e) {
            int status = e.getResponse().getStatusLine().getStatusCode();
            String reason = reasonOf(e.getResponse());
            if (Ints.contains(expected, status)) {
                return new Reply(status, MissingNode.getInstance(), 0, reason);
            }
            throw outage(method + " " + path + " answered " + e.getResponse().getStatusLine()
                    + (reason.isEmpty() ? "" : ": " + reason));

        } catch (IOException | RuntimeException e) {
            throw new OutageException(server, e);
        }
    }

    /** A gateway in front of the server answers with text of its own. */
    private static String reasonOf(Response refusal) {
        String text = "";
        try {
            text = refusal.getEntity() == null ? "" : EntityUtils.toString(refusal.getEntity(), UTF_8);
            JsonNode error = JSON.readTree(text).path("error");
            if (error.has("type")) {
                text = error.path("type").asText() + ", "
                        + String.join("; ", new LinkedHashSet<>(error.findValuesAsText("reason")));
            }
        } catch (IOException e) {
            // Not JSON, so it is given as it came.
        }
        return StringUtils.abbreviate(StringUtils.normalizeSpace(text), MAX_REASON_CHARS);
    }

    /** Any status is an answer. An ordinary request would wait out the socket's timeout on each host in turn. */
    void requireAnswer(Duration patience) {
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        Cancellable request = http.performRequestAsync(new Request("GET", "/"), new ResponseListener() {
            @Override
            public void onSuccess(Response response) {
                answered.complete(true);
            }

            @Override
            public void onFailure(Exception e) {
                if (e instanceof ResponseException) {
                    answered.complete(true);
                } else {
                    answered.completeExceptionally(new OutageException(server, e));
                }
            }
        });
        if (!Completions.await(answered, patience)) {
            request.cancel();
            throw outage("no answer within " + patience.toSeconds() + " s");
        }
    }

    OutageException outage(String problem) {
        return new OutageException(server, problem);
    }

    @Override
    public void close() throws IOException {
        http.close();
    }
}
