package org.janusgraph.cdc.patch.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import com.google.common.collect.ListMultimap;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.commons.configuration2.PropertiesConfiguration;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.diskstorage.BackendTransaction;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.ReadBuffer;
import org.janusgraph.diskstorage.ScanBuffer;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.MixedConfiguration;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;
import org.janusgraph.diskstorage.configuration.backend.KCVSConfiguration;
import org.janusgraph.diskstorage.configuration.backend.builder.KCVSConfigurationBuilder;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.database.IndexSerializer;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.util.IndexAppliesToFunction;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.janusgraph.graphdb.internal.InternalRelation;
import org.janusgraph.graphdb.transaction.StandardJanusGraphTx;
import org.janusgraph.graphdb.types.vertices.PropertyKeyVertex;
import org.jspecify.annotations.Nullable;

/** The calls woven into janusgraph-core. All but the first two do nothing on a graph with CDC off. */
public final class CoreHooks {
    private CoreHooks() {}

    /** The loader reads Latin-1, so a byte-order mark would become part of the first key, and hide that setting. */
    public static void fileLoaded(PropertiesConfiguration file) {
        String mark = new String("\uFEFF".getBytes(UTF_8), StandardCharsets.ISO_8859_1);
        String first = Iterators.getNext(file.getKeys(), "");
        if (first.startsWith(mark)) {
            String key = first.substring(mark.length());
            Object value = file.getProperty(first);
            file.clearProperty(first);
            if (!key.isEmpty() && !key.startsWith("#") && !key.startsWith("!")) {
                file.addProperty(key, value);
            }
        }
    }

    /** The same text as the stock code returns. Null leaves a user's own kind of buffer to that code. */
    public static @Nullable String unpackText(ScanBuffer buffer, int length) {
        return buffer instanceof ReadBuffer ? CompressedText.unpack((ReadBuffer) buffer, length) : null;
    }

    public static void beforeConfiguration() {
        PatchedJars.requireNoStockJars();
        CdcOptions.register();
    }

    /** Runs before a new graph stores its first settings, so refused ones leave no trace. */
    public static void checkSettings(
            ReadConfiguration file, Configuration parsedFile, KeyColumnValueStoreManager store) {
        // JanusGraph opens the same table next, and closes it together with the manager.
        KCVSConfiguration stored = new KCVSConfigurationBuilder().buildStandaloneGlobalConfiguration(store, parsedFile);
        try {
            SettingsCheck.check(
                    new MixedConfiguration(GraphDatabaseConfiguration.ROOT_NS, stored.asReadConfiguration(), file),
                    store);
        } catch (RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    public static void graphOpened(StandardJanusGraph graph) {
        WriterPolicy.install(graph);
    }

    /** Leaves the filter of the {@code NoConstraints} methods alone: they serve the removal of stale entries. */
    public static IndexAppliesToFunction indexFilter(IndexSerializer serializer, IndexAppliesToFunction stock) {
        WriterPolicy policy = WriterPolicy.of(serializer);
        return policy != null && stock == IndexRecordUtil.FULL_INDEX_APPLIES_TO_FILTER
                ? policy.synchronousIndexes()
                : stock;
    }

    public static boolean mustReadBeforeOverwrite(PropertyKey key) {
        if (!(key instanceof PropertyKeyVertex)) {
            return false;
        }
        WriterPolicy policy =
                WriterPolicy.of(((PropertyKeyVertex) key).tx().getGraph().getIndexSerializer());
        return policy != null && policy.propertyIndexes().cover(key);
    }

    public static void schemaCommitted(StandardJanusGraph graph) {
        WriterPolicy policy = WriterPolicy.of(graph.getIndexSerializer());
        if (policy != null) {
            policy.propertyIndexes().schemaChanged();
        }
    }

    public static void planMarkers(
            ListMultimap<Object, InternalRelation> mutations, BackendTransaction backend, StandardJanusGraphTx tx) {
        WriterPolicy policy = WriterPolicy.of(tx.getGraph().getIndexSerializer());
        if (policy != null) {
            ((WovenField) backend).cdcState(new CommitMarkers(policy, mutations, tx));
        }
    }

    public static List<Entry> withMarkers(
            BackendTransaction backend, StaticBuffer row, List<Entry> additions, List<Entry> deletions) {
        CommitMarkers markers = markersOf(backend);
        return markers == null ? deletions : markers.addTo(row, additions, deletions);
    }

    public static void indexesCommitted(BackendTransaction backend, Map<String, Throwable> failures) {
        CommitMarkers markers = markersOf(backend);
        if (markers != null) {
            markers.lateWrites().indexesCommitted(failures);
        }
    }

    static @Nullable CommitMarkers markersOf(BackendTransaction backend) {
        return (CommitMarkers) ((WovenField) backend).cdcState();
    }
}
