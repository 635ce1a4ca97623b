package org.janusgraph.cdc.testkit.simulation;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.schema.Mapping;
import org.janusgraph.diskstorage.BaseTransaction;
import org.janusgraph.diskstorage.BaseTransactionConfig;
import org.janusgraph.diskstorage.BaseTransactionConfigurable;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.indexing.IndexEntry;
import org.janusgraph.diskstorage.indexing.IndexFeatures;
import org.janusgraph.diskstorage.indexing.IndexMutation;
import org.janusgraph.diskstorage.indexing.IndexProvider;
import org.janusgraph.diskstorage.indexing.IndexQuery;
import org.janusgraph.diskstorage.indexing.KeyInformation;
import org.janusgraph.diskstorage.indexing.RawQuery;
import org.janusgraph.diskstorage.indexing.StandardKeyInformation;
import org.janusgraph.diskstorage.util.DefaultTransaction;
import org.janusgraph.graphdb.query.JanusGraphPredicate;
import org.janusgraph.graphdb.tinkerpop.optimize.step.Aggregation;

/** The index back end of the graph that makes a history. It keeps what dual-mode commits send, for playing back later. */
public final class RecordingIndex implements IndexProvider {
    /** One document's share of a commit's own write. */
    record Update(String store, String id, IndexMutation mutation, KeyInformation.StoreRetriever fields) {}

    /** JanusGraph writes to its index on the thread that commits. */
    static final ThreadLocal<List<Update>> SENT = ThreadLocal.withInitial(ArrayList::new);

    public RecordingIndex(Configuration unused) {}

    @Override
    public void mutate(
            Map<String, Map<String, IndexMutation>> mutations,
            KeyInformation.IndexRetriever information,
            BaseTransaction tx) {
        new TreeMap<>(mutations)
                .forEach((store, documents) -> new TreeMap<>(documents).forEach((id, mutation) -> {
                    // The retriever needs the open transaction.
                    Map<String, KeyInformation> fields = new HashMap<>();
                    for (IndexEntry entry : Iterables.concat(mutation.getAdditions(), mutation.getDeletions())) {
                        KeyInformation field = information.get(store, entry.field);
                        fields.put(
                                entry.field,
                                new StandardKeyInformation(
                                        field.getDataType(), field.getCardinality(), field.getParameters()));
                    }
                    SENT.get().add(new Update(store, id, mutation, fields::get));
                }));
    }

    @Override
    public IndexFeatures getFeatures() {
        IndexFeatures.Builder features = new IndexFeatures.Builder()
                .setDefaultStringMapping(Mapping.TEXT)
                .supportedStringMappings(Mapping.TEXT, Mapping.TEXTSTRING, Mapping.STRING);
        Stream.of(Cardinality.values()).forEach(features::supportsCardinality);
        return features.build();
    }

    @Override
    public boolean supports(KeyInformation information) {
        return true;
    }

    @Override
    public boolean supports(KeyInformation information, JanusGraphPredicate predicate) {
        return false;
    }

    @Override
    public String mapKey2Field(String key, KeyInformation information) {
        return key;
    }

    @Override
    public void register(String store, String key, KeyInformation information, BaseTransaction tx) {}

    @Override
    public BaseTransactionConfigurable beginTransaction(BaseTransactionConfig config) {
        return new DefaultTransaction(config);
    }

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public void close() {}

    @Override
    public void restore(
            Map<String, Map<String, List<IndexEntry>>> documents,
            KeyInformation.IndexRetriever fields,
            BaseTransaction tx) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Number queryAggregation(
            IndexQuery query, KeyInformation.IndexRetriever fields, BaseTransaction tx, Aggregation aggregation) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Stream<String> query(IndexQuery query, KeyInformation.IndexRetriever fields, BaseTransaction tx) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Stream<RawQuery.Result<String>> query(
            RawQuery query, KeyInformation.IndexRetriever fields, BaseTransaction tx) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Long totals(RawQuery query, KeyInformation.IndexRetriever fields, BaseTransaction tx) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void clearStorage() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void clearStore(String store) {
        throw new UnsupportedOperationException();
    }
}
