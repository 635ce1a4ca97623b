package org.janusgraph.cdc.internal.index.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.janusgraph.cdc.internal.index.DocumentWrite;
import org.janusgraph.cdc.internal.index.IndexWriter;
import org.janusgraph.cdc.internal.runtime.Reasons;
import org.jspecify.annotations.Nullable;

/** Versioned index and delete actions for one index, and the verdict on each. */
final class BulkRequest {
    private static final Pattern CURRENT_VERSION = Pattern.compile("current version \\[(\\d+)]");
    private static final byte[] LINE_END = {'\n'};

    private final SearchClient client;
    private final String path;
    private final Map<String, String> parameters;

    private final List<DocumentWrite> writes = new ArrayList<>();
    /** The pieces of each write's action. They are joined once, since a source can be large. */
    private final List<List<byte[]>> actions = new ArrayList<>();

    /** Refused by status. That is the document's fault only if the index turns out to be well. */
    private final Map<DocumentWrite, String> rejected = new LinkedHashMap<>();

    /** Failed with status 500, which a broken server and a document that breaks it give alike. */
    private final Map<DocumentWrite, String> crashed = new LinkedHashMap<>();

    private final ServerErrors serverErrors;
    private final Consumer<String> requireHealthy;
    private @Nullable String overload;

    /** @param requireHealthy throws unless the shard of that id takes a request that nothing is wrong with */
    BulkRequest(
            SearchClient client,
            String path,
            Map<String, String> parameters,
            ServerErrors serverErrors,
            Consumer<String> requireHealthy) {
        this.serverErrors = serverErrors;
        this.requireHealthy = requireHealthy;
        this.client = client;
        this.path = path;
        this.parameters = parameters;
    }

    /** @param source null to delete the document */
    void add(DocumentWrite write, byte @Nullable [] source) {
        String header = "{\"" + (source == null ? "delete" : "index") + "\":{\"_id\":\""
                + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(write.id()))
                + "\",\"version\":" + (write.version() + 1) + ",\"version_type\":\"external\"}}\n";
        writes.add(write);
        actions.add(
                source == null ? List.of(header.getBytes(UTF_8)) : List.of(header.getBytes(UTF_8), source, LINE_END));
    }

    void send(int maxBytes) {
        long sentAtNanos = System.nanoTime();
        send(0, writes.size(), maxBytes);
        crashed.forEach((write, reason) -> {
            if (serverErrors.isToBlame(write, sentAtNanos, crashed.size())) {
                requireHealthy.accept(write.id());
                write.refuse(reason);
            } else {
                overload = Reasons.withoutValues(reason);
            }
        });
        if (!rejected.isEmpty()) {
            requireHealthy.accept(IndexWriter.PROBE_ID);
            rejected.forEach(DocumentWrite::refuse);
        }
        if (overload != null) {
            throw client.outage(path + " answered " + overload);
        }
    }

    private void send(int from, int to, int maxBytes) {
        if (from == to) {
            return;
        }
        byte[][] pieces = Iterables.toArray(Iterables.concat(actions.subList(from, to)), byte[].class);
        long size = Arrays.stream(pieces).mapToLong(piece -> piece.length).sum();
        if (size <= maxBytes) {
            SearchClient.Reply reply = client.send("POST", path, parameters, Bytes.concat(pieces), 400, 413, 500);
            if (reply.status < 300) {
                judge(writes.subList(from, to), reply.body.path("items"));
                return;
            }
            requireHealthy.accept(IndexWriter.PROBE_ID);
            if (to - from == 1) {
                (reply.status == 500 ? crashed : rejected)
                        .put(
                                writes.get(from),
                                "status " + reply.status + " for a request of " + size
                                        + " bytes with this document alone: " + reply.reason);
                return;
            }
        } else if (to - from == 1) {
            writes.get(from)
                    .refuse("its " + size + " bytes are over bulk-chunk-size-limit-bytes, which is " + maxBytes);
            return;
        }
        int middle = (from + to) / 2;
        send(from, middle, maxBytes);
        send(middle, to, maxBytes);
    }

    private void judge(List<DocumentWrite> sent, JsonNode items) {
        if (items.size() != sent.size()) {
            throw client.outage("a bulk request of " + sent.size() + " actions got " + items.size() + " results");
        }
        for (int i = 0; i < sent.size(); i++) {
            DocumentWrite write = sent.get(i);
            JsonNode item = items.get(i).elements().next();
            int status = item.path("status").asInt();
            JsonNode error = item.path("error");
            if (error.isMissingNode() && (status / 100 == 2 || status == 404)) {
                landed(write);
            } else if (status == 409) {
                Matcher current = CURRENT_VERSION.matcher(error.path("reason").asText());
                write.conflict(current.find() ? Long.parseLong(current.group(1)) : write.version() + 1);
            } else if (status == 400 || status == 404 || status == 413 || status == 500) {
                (status == 500 ? crashed : rejected)
                        .put(
                                write,
                                "status " + status + ", " + error.path("type").asText() + ": "
                                        + String.join("; ", error.findValuesAsText("reason")));
            } else {
                // These are about the index or its server, and so quote no value.
                overload = "status " + status + ", " + error.path("type").asText() + ", "
                        + error.path("reason").asText();
            }
        }
    }

    private void landed(DocumentWrite write) {
        if (!write.document().isEmpty()) {
            serverErrors.stored(write.index());
        }
        write.stored();
    }
}
