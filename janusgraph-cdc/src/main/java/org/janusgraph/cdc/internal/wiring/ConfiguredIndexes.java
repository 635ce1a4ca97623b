package org.janusgraph.cdc.internal.wiring;

import static org.janusgraph.diskstorage.StandardIndexProvider.ELASTICSEARCH;
import static org.janusgraph.diskstorage.StandardIndexProvider.LUCENE;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.INDEX_BACKEND;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.config.ConfiguredClass;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.index.IndexBackEnds;
import org.janusgraph.cdc.internal.index.IndexHistory;
import org.janusgraph.cdc.internal.index.IndexWriter;
import org.janusgraph.cdc.internal.index.ProviderWriter;
import org.janusgraph.cdc.internal.index.elasticsearch.ElasticsearchWriter;
import org.janusgraph.cdc.internal.index.lucene.LuceneWriter;
import org.janusgraph.cdc.internal.index.solr.SolrWriter;
import org.janusgraph.cdc.patch.core.CdcOptions;
import org.janusgraph.cdc.patch.core.IndexMode;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.StandardIndexProvider;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.indexing.IndexProvider;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** Picks each backing index's adapter by the type of its provider, so a user's own subclass gets the right one too. */
final class ConfiguredIndexes implements IndexBackEnds {
    private final StoredGraph graph;
    private final Map<String, IndexProvider> providers;
    private final Consumer<IndexProvider> onConnect;

    /** @param open the providers that are connected already */
    ConfiguredIndexes(StoredGraph graph, Map<String, IndexProvider> open, Consumer<IndexProvider> onConnect) {
        this.graph = graph;
        this.providers = new ConcurrentHashMap<>(open);
        this.onConnect = onConnect;
    }

    @Override
    public IndexWriter open(String backingIndex, IndexHistory history) {
        if (!graph.settings()
                .getContainedNamespaces(GraphDatabaseConfiguration.INDEX_NS)
                .contains(backingIndex)) {
            throw new CdcConfigurationException("index." + backingIndex
                    + " was added to the graph after this worker started. Restart it, with that index's settings.");
        }
        Configuration settings = graph.settings().restrictTo(backingIndex);
        Class<?> type = providerType(settings)
                .orElseThrow(() -> new CdcConfigurationException("The back end of index." + backingIndex + ", "
                        + settings.get(INDEX_BACKEND) + ", is not on the classpath."));
        Supplier<IndexProvider> provider =
                () -> providers.computeIfAbsent(backingIndex, name -> connect(name, settings, type));
        if (is(ELASTICSEARCH, settings)) {
            return new ElasticsearchWriter(provider, settings, graph, history, backingIndex);
        }
        if (is(StandardIndexProvider.SOLR, settings)) {
            return new SolrWriter(provider, settings, backingIndex);
        }
        return is(LUCENE, settings)
                ? new LuceneWriter(provider, settings, backingIndex)
                : new ProviderWriter(provider, backingIndex);
    }

    private IndexProvider connect(String backingIndex, Configuration settings, Class<?> type) {
        try {
            IndexProvider provider = Backend.getImplementationClass(settings, type.getName(), Map.of());
            onConnect.accept(provider);
            return provider;
        } catch (IllegalArgumentException e) {
            throw new OutageException("Index '" + backingIndex + "'", e);
        }
    }

    @Override
    public Object placeOf(String backingIndex, String store) {
        Configuration settings = graph.settings().restrictTo(backingIndex);
        return is(ELASTICSEARCH, settings)
                ? ElasticsearchWriter.placeOf(settings, store)
                : List.of(backingIndex, store);
    }

    /** Lucene allows one writing process, so a worker in a process of its own would lock a dual-mode writer out. */
    static void requireSharable(Configuration settings) {
        IndexMode.managedIndexes(settings).forEach((index, mode) -> {
            if (mode == IndexMode.DUAL && is(LUCENE, settings.restrictTo(index))) {
                throw new CdcConfigurationException("Only one process can write to the Lucene index." + index
                        + ". Embed the worker in the application, or set "
                        + CdcOptions.key(CdcOptions.SYNCHRONOUS, index) + "=false.");
            }
        });
    }

    private static boolean is(StandardIndexProvider kind, Configuration settings) {
        return ConfiguredClass.of(kind.getProviderName(), Map.of())
                .flatMap(base -> providerType(settings).filter(base::isAssignableFrom))
                .isPresent();
    }

    private static Optional<Class<?>> providerType(Configuration settings) {
        return ConfiguredClass.of(settings.get(INDEX_BACKEND), StandardIndexProvider.getAllProviderClasses());
    }
}
