package org.janusgraph.cdc.write.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.failure.OutageException;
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

    private final Supplier<ElasticSearchIndex> provider;
    private final Configuration settings;
    private final String keyspace;
    private final SearchClient client;
    private final ExpiryField expiryField;
    private final Consumer<String> onLoss;
    private final Map<Long, Target> targets = new ConcurrentHashMap<>();
    private final Map<Long, String> lastUuids = new ConcurrentHashMap<>();

    /** @param onLoss told when an index was replaced, and so lacks the documents written before */
    public ElasticsearchWriter(
            Supplier<ElasticSearchIndex> connect,
            Configuration settings,
            String keyspace,
            String backingIndex,
            Consumer<String> onLoss) {
        this.keyspace = keyspace;
        this.settings = settings;
        this.client = new SearchClient(settings, "Index '" + backingIndex + "'");
        this.expiryField = new ExpiryField(client);
        this.onLoss = onLoss;
        this.provider = Suppliers.memoize(() -> {
            client.greet();
            return connect.get();
        });
    }

    @Override
    public void check(ManagedIndex index) {
        target(index);
    }

    private Target target(ManagedIndex index) {
        requireNonNull(provider.get());
        return targets.computeIfAbsent(index.id(), id -> {
            Target target = new Target(client, settings, keyspace, index);
            // Repair maps one field at a time, and a write in between would have the others guessed.
            view(index)
                    .addMappings(index.fields().stream()
                            .map(ManagedIndex.Field::name)
                            .filter(target.unmappedFields::contains)
                            .collect(Collectors.toList()));
            target.claim(client);
            if (!lastUuids.getOrDefault(id, target.uuid).equals(target.uuid)) {
                onLoss.accept("the search index " + target.name + " was dropped and made anew");
            }
            lastUuids.put(id, target.uuid);
            return target;
        });
    }

    public SearchIndexView view(ManagedIndex index) {
        return new SearchIndexView(client, settings, keyspace, provider, index);
    }

    @Override
    public boolean expectsNew(ManagedIndex index) {
        return target(index).expectsNew;
    }

    @Override
    public void fence(ManagedIndex index, List<DocumentWrite> writes) {
        Target target = target(index);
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
        targets.remove(index.id(), target);
        check(index);
        return client.outage(target.name + " answered "
                + reply.body.findPath("error").path("type").asText("status " + reply.status));
    }

    @Override
    public void write(ManagedIndex index, List<DocumentWrite> writes) {
        Target target = target(index);
        Map<String, String> parameters = new HashMap<>(Map.of("filter_path", "items.*.status,items.*.error"));
        parameters.put("refresh", settings.get(ElasticSearchIndex.BULK_REFRESH));
        Object pipeline =
                settings.getSubset(ElasticSearchIndex.ES_INGEST_PIPELINES).get(index.store());
        if (pipeline != null) {
            parameters.put("pipeline", pipeline.toString());
        }
        BulkRequest bulk = new BulkRequest(
                client,
                endpoint(index, target, "_bulk"),
                parameters,
                target.fenceLife,
                () -> requireHealthy(index, target, parameters));
        Duration maxAge = target.fenceLife.dividedBy(2);
        for (DocumentWrite write : writes) {
            // After a long pause, start again. If we were killed next, nobody would be there to check this write.
            if (!write.startsAgainIfOlderThan(maxAge)) {
                try {
                    bulk.add(write, sourceOf(write.document(), index, target));
                } catch (BackendException | IllegalArgumentException e) {
                    write.refuse(ExceptionUtils.getRootCauseMessage(e));
                }
            }
        }
        bulk.send(settings.get(ElasticSearchIndex.BULK_CHUNK_SIZE_LIMIT_BYTES));
        if (!isRare(writes, DocumentWrite::hasConflicted)) {
            target.expectsNew = false;
        }
    }

    private static boolean isRare(List<DocumentWrite> writes, Predicate<DocumentWrite> kind) {
        return writes.stream().filter(kind).count() * SAMPLE <= writes.size();
    }

    /** A dropped or closed index, a bad parameter or a missing pipeline gives the same status as a bad document. */
    private void requireHealthy(ManagedIndex index, Target target, Map<String, String> parameters) {
        byte[] harmless = ("{\"delete\":{\"_id\":\"" + PROBE_ID + "\"}}\n").getBytes(UTF_8);
        SearchClient.Reply reply =
                client.send("POST", endpoint(index, target, "_bulk"), parameters, harmless, 400, 404);
        if (reply.status != 200 || !reply.body.findPath("error").isMissingNode() || targets.get(index.id()) != target) {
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

    private byte @Nullable [] sourceOf(Document document, ManagedIndex index, Target target) throws BackendException {
        if (document.isEmpty()) {
            return null;
        }
        Map<String, Object> source = provider.get().getNewDocument(document.entries(), index.fieldInformation());
        if (document.expiresAtMillis() != Document.NEVER) {
            expiryField.ensureMapped(target, index);
            source.put(ExpiryField.NAME, document.expiresAtMillis());
        }
        return SearchClient.json(source);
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
