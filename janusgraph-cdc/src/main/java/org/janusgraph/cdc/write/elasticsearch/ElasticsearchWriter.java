package org.janusgraph.cdc.write.elasticsearch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.DocumentWrite;
import org.janusgraph.cdc.write.IndexMissingException;
import org.janusgraph.cdc.write.IndexWriter;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;
import org.jspecify.annotations.Nullable;

/**
 * Fetches each document's version before the graph is read, and writes with that version plus one. Of two writers, the
 * one that read first fetched its version first, so it cannot win last.
 */
public final class ElasticsearchWriter implements IndexWriter, Closeable {
    /** Fetching versions pays unless at most one document in this many exists already. */
    private static final int SAMPLE = 20;

    private static final int IDS_PER_PAGE = 2_000;

    /** A fence may always grow this old, or a short memory for deletions would have every write start twice. */
    private static final Duration MIN_FENCE_AGE = Duration.ofSeconds(5);

    private final Supplier<ElasticSearchIndex> provider;
    private final Configuration settings;
    private final GraphConnection graph;
    private final SearchClient client;
    private final ExpiryField expiryField;
    private final IndexHistory history;
    private final ServerErrors serverErrors = new ServerErrors();
    /** Each reading of the schema that differs has index objects of its own, and so gets new targets. */
    private final Map<ManagedIndex, Target> targets =
            CacheBuilder.newBuilder().weakKeys().<ManagedIndex, Target>build().asMap();

    public ElasticsearchWriter(
            Supplier<ElasticSearchIndex> connect, Configuration settings, GraphConnection graph, String backingIndex) {
        this.graph = graph;
        this.settings = settings;
        this.client = new SearchClient(settings, "Index '" + backingIndex + "'");
        this.expiryField = new ExpiryField(client);
        this.history = new IndexHistory(client, graph);
        this.provider = Suppliers.memoize(() -> {
            client.greet();
            return connect.get();
        });
    }

    @Override
    public void checkHistory(ManagedIndex index) {
        Target known = targets.get(index);
        if (known == null || !known.identity.equals(look(index).identity)) {
            targets.remove(index);
            target(index);
        }
    }

    private Target look(ManagedIndex index) {
        return history.check(index, () -> new Target(client, settings, graph.keyspace(), index));
    }

    private Target target(ManagedIndex index) {
        requireNonNull(provider.get());
        return targets.computeIfAbsent(index, same -> {
            Target target = look(index);
            // Repair maps one field at a time, and a write in between would have the others guessed.
            view(index)
                    .addMappings(index.fields().stream()
                            .map(ManagedIndex.Field::name)
                            .filter(target.unmappedFields::contains)
                            .collect(Collectors.toList()));
            view(index).learnDelimiter();
            target.claim(client);
            return target;
        });
    }

    /** While it did not answer, the index may have been restored. Our next writes must not hide that. */
    private void withTarget(ManagedIndex index, Consumer<Target> work) {
        Target target = target(index);
        try {
            work.accept(target);
        } catch (OutageException e) {
            targets.remove(index, target);
            throw e;
        }
    }

    public SearchIndexView view(ManagedIndex index) {
        return new SearchIndexView(client, settings, graph, provider, index);
    }

    @Override
    public boolean expectsNew(ManagedIndex index) {
        return target(index).expectsNew;
    }

    @Override
    public void fence(ManagedIndex index, List<DocumentWrite> writes) {
        withTarget(index, target -> fence(index, target, writes));
    }

    private void fence(ManagedIndex index, Target target, List<DocumentWrite> writes) {
        long now = System.nanoTime();
        if (target.expectsNew && writes.stream().noneMatch(DocumentWrite::hasConflicted)) {
            // Too low a version is always safe. A wrong guess costs a conflict and one more round.
            writes.forEach(write -> write.fence(0, now));
            return;
        }
        Map<String, String> parameters =
                Map.of("_source", "false", "filter_path", "docs.found,docs._version,docs.error.type");
        byte[] ids = SearchClient.json(Map.of("ids", Lists.transform(writes, DocumentWrite::id)));
        SearchClient.Reply reply = client.send("POST", endpoint(index, target, "_mget"), parameters, ids, 404);
        JsonNode found = reply.body.path("docs");
        if (found.size() != writes.size() || !found.findPath("error").isMissingNode()) {
            throw unwell(index, target, reply);
        }
        for (int i = 0; i < writes.size(); i++) {
            writes.get(i).fence(found.get(i).path("_version").asLong(0), now);
        }
        // Behind a user's own alias, this fetch is also what notices a dropped index.
        if (writes.size() >= SAMPLE && !target.writeName.equals(target.name)) {
            target.expectsNew = isRare(writes, write -> write.version() > 0);
        }
    }

    /** @throws IndexMissingException if that is why */
    private OutageException unwell(ManagedIndex index, Target target, SearchClient.Reply reply) {
        targets.remove(index, target);
        target(index);
        JsonNode error = reply.body.findPath("error");
        return client.outage(target.name + " answered " + error.path("type").asText("status " + reply.status)
                + (error.has("reason") ? ", " + error.get("reason").asText() : ""));
    }

    @Override
    public void write(ManagedIndex index, List<DocumentWrite> writes) {
        withTarget(index, target -> {
            Map<Boolean, List<DocumentWrite>> replacing = writes.stream()
                    .collect(Collectors.partitioningBy(write -> write.version() > 0
                            && !write.isFencedByDeletion()
                            && !write.document().isGone()));
            List<DocumentWrite> existing = requireNonNull(replacing.get(true));
            if (existing.isEmpty() || !target.foreignFields.mayExist(() -> mappings(index, target))) {
                send(index, target, writes, Map.of());
            } else {
                send(index, target, requireNonNull(replacing.get(false)), Map.of());
                sendWithForeignFields(index, target, existing);
            }
            if (!isRare(writes, DocumentWrite::hasConflicted)) {
                target.expectsNew = false;
            }
        });
    }

    private JsonNode mappings(ManagedIndex index, Target target) {
        SearchClient.Reply reply = client.send("GET", SearchClient.path(target.name, "_mapping"), Map.of(), null, 404);
        if (reply.status == 404) {
            throw unwell(index, target, reply);
        }
        JsonNode mappings = reply.body.findPath("mappings");
        return mappings.has(index.store()) && !mappings.has("properties") ? mappings.get(index.store()) : mappings;
    }

    /** If the other writer changes a document after this fetch, it is also after the fence, and our write conflicts. */
    private void sendWithForeignFields(ManagedIndex index, Target target, List<DocumentWrite> writes) {
        for (List<DocumentWrite> rest = writes; !rest.isEmpty(); ) {
            List<JsonNode> sources = target.documents.fetchFirst(Lists.transform(rest, DocumentWrite::id));
            Map<DocumentWrite, JsonNode> current = new HashMap<>();
            Streams.forEachPair(rest.stream(), sources.stream(), current::put);
            send(index, target, rest.subList(0, sources.size()), current);
            rest = rest.subList(sources.size(), rest.size());
        }
    }

    private void send(
            ManagedIndex index, Target target, List<DocumentWrite> writes, Map<DocumentWrite, JsonNode> current) {
        BulkRequest bulk = new BulkRequest(
                client,
                endpoint(index, target, "_bulk"),
                bulkParameters(index, target),
                target.fenceLife,
                serverErrors,
                id -> requireHealthy(index, target, id));
        Duration maxAge = Comparators.max(MIN_FENCE_AGE, target.fenceLife.dividedBy(2));
        for (DocumentWrite write : writes) {
            // After a long pause, start again. If we were killed next, nobody would be there to check this write.
            if (!write.startsAgainIfOlderThan(maxAge)) {
                try {
                    bulk.add(
                            write,
                            sourceOf(
                                    write.document(),
                                    current.getOrDefault(write, MissingNode.getInstance()),
                                    index,
                                    target));
                } catch (BackendException | IllegalArgumentException e) {
                    write.refuse(ExceptionUtils.getRootCauseMessage(e));
                }
            }
        }
        bulk.send(settings.get(ElasticSearchIndex.BULK_CHUNK_SIZE_LIMIT_BYTES));
    }

    private Map<String, String> bulkParameters(ManagedIndex index, Target target) {
        // The timeout is how long the server waits for a shard that is down, while the other indexes wait too.
        Map<String, String> parameters =
                new HashMap<>(Map.of("filter_path", "items.*.status,items.*.error", "timeout", "5s"));
        parameters.put("refresh", settings.get(ElasticSearchIndex.BULK_REFRESH));
        Object pipeline =
                settings.getSubset(ElasticSearchIndex.ES_INGEST_PIPELINES).get(index.store());
        if (pipeline != null) {
            parameters.put("pipeline", pipeline.toString());
        }
        // Or a write to the user's own alias, once that is gone, would make an index with guessed mappings.
        if (target.writeName.equals(target.name) && client.canRequireAlias()) {
            parameters.put("require_alias", "true");
        }
        return parameters;
    }

    @Override
    public void probe(ManagedIndex index) {
        withTarget(index, target -> {
            requireHealthy(index, target, PROBE_ID);
            if (client.send("GET", SearchClient.path("_cluster", "health", target.name), Map.of("timeout", "1s"), null)
                    .body
                    .path("status")
                    .asText()
                    .equals("red")) {
                throw client.outage(target.name + " has a shard that is down");
            }
        });
    }

    private static boolean isRare(List<DocumentWrite> writes, Predicate<DocumentWrite> kind) {
        return writes.stream().filter(kind).count() * SAMPLE <= writes.size();
    }

    /** A dropped or closed index, a bad parameter or a missing pipeline gives the same status as a bad document. */
    private void requireHealthy(ManagedIndex index, Target target, String inShardOfId) {
        Map<String, String> parameters = bulkParameters(index, target);
        byte[] harmless = Bytes.concat(
                SearchClient.json(Map.of("delete", Map.of("_id", PROBE_ID, "routing", inShardOfId))),
                new byte[] {'\n'});
        SearchClient.Reply reply =
                client.send("POST", endpoint(index, target, "_bulk"), parameters, harmless, 400, 404);
        if (reply.status != 200 || !reply.body.findPath("error").isMissingNode() || targets.get(index) != target) {
            throw unwell(index, target, reply);
        }
        String pipeline = parameters.get("pipeline");
        if (pipeline != null
                && client.send("GET", SearchClient.path("_ingest", "pipeline", pipeline), Map.of(), null, 403, 404)
                                .status
                        == 404) {
            throw client.outage("the ingest pipeline " + pipeline + " does not exist");
        }
    }

    /** Null if the document is to be deleted. */
    private byte @Nullable [] sourceOf(Document document, JsonNode current, ManagedIndex index, Target target)
            throws BackendException {
        Map<String, Object> source = provider.get().getNewDocument(document.entries(), index.fieldInformation());
        source.putAll(target.foreignFields.in(current));
        if (document.expiresAtMillis() != Document.NEVER) {
            expiryField.ensureMapped(target, index);
            source.put(target.expiryField, document.expiresAtMillis());
        }
        return source.isEmpty() ? null : SearchClient.json(source);
    }

    private String endpoint(ManagedIndex index, Target target, String api) {
        return client.usesMappingTypes()
                ? SearchClient.path(target.writeName, index.store(), api)
                : SearchClient.path(target.writeName, api);
    }

    @Override
    public void refresh(ManagedIndex index) {
        view(index).refresh();
    }

    @Override
    public void forEachId(ManagedIndex index, Consumer<String> sink) {
        view(index).forEachId(0, 1, IDS_PER_PAGE, ids -> ids.forEach(sink));
    }

    @Override
    public long count(ManagedIndex index) {
        return view(index).countAsIs();
    }

    @Override
    public List<String> expired(ManagedIndex index, Set<String> except, int limit) {
        return expiryField.due(target(index), except, limit);
    }

    @Override
    public void close() throws IOException {
        client.close();
    }
}
