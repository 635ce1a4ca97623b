package org.janusgraph.cdc.apply;

import com.google.common.collect.Iterables;
import java.io.Closeable;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.IndexWriter;
import org.janusgraph.cdc.write.RestoreWriter;
import org.janusgraph.cdc.write.elasticsearch.ElasticsearchWriter;
import org.janusgraph.cdc.write.elasticsearch.SearchIndexView;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;
import org.janusgraph.util.system.IOUtils;

/** The writer of each backing index, made on first use. */
final class IndexWriters implements AutoCloseable {
    private final GraphConnection graph;
    private final Map<String, IndexWriter> writers = new ConcurrentHashMap<>();

    IndexWriters(GraphConnection graph) {
        this.graph = graph;
    }

    IndexWriter of(ManagedIndex index) {
        return writers.computeIfAbsent(index.backingIndex(), backing -> {
            if (isElasticsearch(index)) {
                return new ElasticsearchWriter(
                        () -> (ElasticSearchIndex) graph.provider(backing),
                        graph.settings().restrictTo(backing),
                        graph,
                        backing);
            }
            return new RestoreWriter(graph.provider(backing), graph.settings().restrictTo(backing), backing);
        });
    }

    Optional<SearchIndexView> view(ManagedIndex index) {
        return isElasticsearch(index) ? Optional.of(((ElasticsearchWriter) of(index)).view(index)) : Optional.empty();
    }

    private boolean isElasticsearch(ManagedIndex index) {
        return ElasticSearchIndex.class.isAssignableFrom(graph.providerClass(index.backingIndex()));
    }

    @Override
    public void close() {
        Iterables.filter(writers.values(), Closeable.class).forEach(IOUtils::closeQuietly);
    }
}
