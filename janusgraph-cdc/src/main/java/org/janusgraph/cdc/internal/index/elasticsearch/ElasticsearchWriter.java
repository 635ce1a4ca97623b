package org.janusgraph.cdc.internal.index.elasticsearch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Bytes;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.index.DocumentWrite;
import org.janusgraph.cdc.internal.index.IndexHistory;
import org.janusgraph.cdc.internal.index.IndexReader;
import org.janusgraph.cdc.internal.index.IndexWriter;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;
import org.janusgraph.diskstorage.indexing.IndexProvider;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.util.system.IOUtils;
import org.jspecify.annotations.Nullable;

/** Elasticsearch and OpenSearch, where each write carries an external version. */
public final class ElasticsearchWriter implements IndexWriter {
    private static final int IDS_PER_PAGE = 2_000;

    private final Supplier<ElasticSearchIndex> provider;
    private final Configuration settings;
    private final StoredGraph graph;
    private final SearchClient client;
    private final ExpiryField expiryField;
    private final IndexHistory history;
    private final ServerErrors serverErrors = new ServerErrors();
    /** Each reading of the schema that differs has index objects of its own, and so gets new targets. */
    private final Map<ManagedIndex, SearchIndex> targets = CacheBuilder.newBuilder()
            .weakKeys()
            .<ManagedIndex, SearchIndex>build()
            .asMap();

    public ElasticsearchWriter(
            Supplier<IndexProvider> connect,
            Configuration settings,
            StoredGraph graph,
            IndexHistory history,
            String backingIndex) {
        this.graph = graph;
        this.settings = settings;
        this.client = new SearchClient(settings, "Index '" + backingIndex + "'");
        this.expiryField = new ExpiryField(client);
        this.history = history;
        this.provider = Suppliers.memoize(() -> {
            client.greet();
            return (ElasticSearchIndex) connect.get();
        });
    }

    @Override
    public void checkHistory(ManagedIndex index) {
        SearchIndex known = targets.get(index);
        if (known == null || !known.identity.equals(look(index).identity)) {
            targets.remove(index);
            target(index);
        }
    }

    private SearchIndex look(ManagedIndex index) {
        return history.check(
                index, () -> new SearchIndex(client, settings, graph.name(), index), found -> found.position(client));
    }

    private SearchIndex target(ManagedIndex index) {
        requireNonNull(provider.get());
        return targets.computeIfAbsent(index, same -> {
            SearchIndex target = look(index);
            // Repair maps one field at a time, and a write in between would have the others guessed.
            admin(index)
                    .addMappings(index.fields().stream()
                            .map(ManagedIndex.Field::name)
                            .filter(target.unmappedFields::contains)
                            .collect(Collectors.toList()));
            admin(index).learnDelimiter();
            target.claim(client);
            return target;
        });
    }

    /** While it did not answer, the index may have been restored. Our next writes must not hide that. */
    private void withTarget(ManagedIndex index, Consumer<SearchIndex> work) {
        SearchIndex target = target(index);
        try {
            work.accept(target);
        } catch (OutageException e) {
            targets.remove(index, target);
            throw e;
        }
    }

    @Override
    public Optional<IndexReader> reader(ManagedIndex index) {
        return Optional.of(new ElasticsearchReader(client, settings, provider, index, admin(index)));
    }

    private ElasticsearchAdmin admin(ManagedIndex index) {
        return new ElasticsearchAdmin(client, settings, graph, provider, index);
    }

    /** The servers and the name of the search index. */
    public static Object placeOf(Configuration settings, String store) {
        return List.of(
                Set.copyOf(List.of(settings.get(GraphDatabaseConfiguration.INDEX_HOSTS))),
                settings.has(GraphDatabaseConfiguration.INDEX_PORT)
                        ? settings.get(GraphDatabaseConfiguration.INDEX_PORT)
                        : 0,
                ElasticSearchIndex.determineIndexName(settings) + "_" + store.toLowerCase(Locale.ROOT));
    }

    @Override
    public Duration versionMemory(ManagedIndex index) {
        return target(index).versionMemory;
    }

    @Override
    public long[] versions(ManagedIndex index, List<String> documentIds) {
        long[] versions = new long[documentIds.size()];
        withTarget(index, target -> {
            Map<String, String> parameters =
                    Map.of("_source", "false", "filter_path", "docs.found,docs._version,docs.error.type");
            SearchClient.Reply reply = client.send(
                    "POST",
                    endpoint(index, target, "_mget"),
                    parameters,
                    SearchClient.json(Map.of("ids", documentIds)),
                    404);
            JsonNode found = reply.body.path("docs");
            if (found.size() != versions.length || !found.findPath("error").isMissingNode()) {
                throw unwell(index, target, reply);
            }
            Arrays.setAll(versions, i -> found.get(i).path("_version").asLong(0));
        });
        return versions;
    }

    /** @throws UnusableIndexException if that is why */
    private OutageException unwell(ManagedIndex index, SearchIndex target, SearchClient.Reply reply) {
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
                    .collect(Collectors.partitioningBy(write ->
                            write.replacesADocument() && !write.document().isGone()));
            List<DocumentWrite> existing = requireNonNull(replacing.get(true));
            if (existing.isEmpty() || !target.foreignFields.mayExist(() -> mappings(index, target))) {
                send(index, target, writes, Map.of());
            } else {
                send(index, target, requireNonNull(replacing.get(false)), Map.of());
                sendWithForeignFields(index, target, existing);
            }
        });
    }

    private JsonNode mappings(ManagedIndex index, SearchIndex target) {
        SearchClient.Reply reply = client.send("GET", SearchClient.path(target.name, "_mapping"), Map.of(), null, 404);
        if (reply.status == 404) {
            throw unwell(index, target, reply);
        }
        JsonNode mappings = reply.body.findPath("mappings");
        return mappings.has(index.store()) && !mappings.has("properties") ? mappings.get(index.store()) : mappings;
    }

    /** If the other writer changes a document after this fetch, it is also after the fence, and our write conflicts. */
    private void sendWithForeignFields(ManagedIndex index, SearchIndex target, List<DocumentWrite> writes) {
        for (List<DocumentWrite> rest = writes; !rest.isEmpty(); ) {
            List<JsonNode> sources = target.documents.fetchFirst(Lists.transform(rest, DocumentWrite::id));
            Map<DocumentWrite, JsonNode> current = new HashMap<>();
            Streams.forEachPair(rest.stream(), sources.stream(), current::put);
            send(index, target, rest.subList(0, sources.size()), current);
            rest = rest.subList(sources.size(), rest.size());
        }
    }

    private void send(
            ManagedIndex index, SearchIndex target, List<DocumentWrite> writes, Map<DocumentWrite, JsonNode> current) {
        BulkRequest bulk = new BulkRequest(
                client,
                endpoint(index, target, "_bulk"),
                bulkParameters(index, target),
                serverErrors,
                id -> requireHealthy(index, target, id));

        for (DocumentWrite write : writes) {

            if (write.beginSending()) {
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

    private Map<String, String> bulkParameters(ManagedIndex index, SearchIndex target) {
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

    /** A dropped or closed index, a bad parameter or a missing pipeline gives the same status as a bad document. */
    private void requireHealthy(ManagedIndex index, SearchIndex target, String inShardOfId) {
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
    private byte @Nullable [] sourceOf(Document document, JsonNode current, ManagedIndex index, SearchIndex target)
            throws BackendException {
        Map<String, Object> source = provider.get().getNewDocument(document.entries(), index.fieldInformation());
        source.putAll(target.foreignFields.in(current));
        if (document.expiresAtMillis() != Document.NEVER) {
            expiryField.ensureMapped(target, index);
            source.put(target.expiryField, document.expiresAtMillis());
        }
        return source.isEmpty() ? null : SearchClient.json(source);
    }

    private String endpoint(ManagedIndex index, SearchIndex target, String api) {
        return client.usesMappingTypes()
                ? SearchClient.path(target.writeName, index.store(), api)
                : SearchClient.path(target.writeName, api);
    }

    @Override
    public void refresh(ManagedIndex index) {
        admin(index).refresh();
    }

    @Override
    public long count(ManagedIndex index) {
        return admin(index).countAsIs();
    }

    @Override
    public void forEachId(ManagedIndex index, Consumer<String> sink) {
        reader(index).orElseThrow().forEachId(0, 1, IDS_PER_PAGE, ids -> ids.forEach(sink));
    }

    @Override
    public List<String> expired(ManagedIndex index, Instant now, Set<String> except, int limit) {
        return expiryField.due(target(index), now, except, limit);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(client);
    }
}
