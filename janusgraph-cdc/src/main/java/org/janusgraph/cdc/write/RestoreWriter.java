package org.janusgraph.cdc.write;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.attribute.Cmp;
import org.janusgraph.core.schema.Parameter;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.BaseTransaction;
import org.janusgraph.diskstorage.EntryMetaData;
import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.configuration.ConfigOption;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.indexing.IndexEntry;
import org.janusgraph.diskstorage.indexing.IndexMutation;
import org.janusgraph.diskstorage.indexing.IndexProvider;
import org.janusgraph.diskstorage.indexing.IndexQuery;
import org.janusgraph.diskstorage.indexing.KeyInformation;
import org.janusgraph.diskstorage.indexing.RawQuery;
import org.janusgraph.diskstorage.indexing.StandardKeyInformation;
import org.janusgraph.diskstorage.util.StandardBaseTransactionConfig;
import org.janusgraph.diskstorage.util.time.TimestampProviders;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.query.condition.PredicateCondition;
import org.jspecify.annotations.Nullable;

/** Lucene, Solr and other back ends with no versions to fence by. Each write is confirmed by one more read. */
public final class RestoreWriter implements IndexWriter {
    private static final String EXPIRY_STORE_SUFFIX = "CdcExpiry";
    private static final String EXPIRY_FIELD = "expiresAt";
    private static final KeyInformation EXPIRY_TYPE = new StandardKeyInformation(Long.class, Cardinality.SINGLE);

    private final IndexProvider provider;
    private final String server;

    private final Configuration settings;

    public RestoreWriter(IndexProvider provider, Configuration settings, String backingIndex) {
        this.settings = settings;
        this.provider = provider;
        this.server = "Index '" + backingIndex + "'";
    }

    @Override
    public void checkHistory(ManagedIndex index) {
        IndexMissingException.requireOwnStore(index);
    }

    @Override
    public boolean expectsNew(ManagedIndex index) {
        return true;
    }

    @Override
    public void fence(ManagedIndex index, List<DocumentWrite> writes) {}

    @Override
    public void write(ManagedIndex index, List<DocumentWrite> writes) {
        IndexMissingException.requireOwnStore(index);
        if (tryRestore(index, writes) == null) {
            return;
        }
        // These back ends report bad data and outages alike. If an empty write goes through, it is the data.
        probe(index);
        if (writes.size() > 1) {
            Lists.partition(writes, (writes.size() + 1) / 2).forEach(half -> write(index, half));
            return;
        }
        Exception again = tryRestore(index, writes);
        if (again != null) {
            probe(index);
            writes.get(0).refuse(ExceptionUtils.getRootCauseMessage(again));
        }
    }

    private @Nullable Exception tryRestore(ManagedIndex index, List<DocumentWrite> writes) {
        Map<String, List<IndexEntry>> documents = new HashMap<>();
        Map<String, List<IndexEntry>> expiries = new HashMap<>();
        Map<String, IndexMutation> mortal = new HashMap<>();
        for (DocumentWrite write : writes) {
            if (isSolr() && !write.document().isEmpty() && write.document().lifeSeconds() > 0) {
                mortal.put(write.id(), withTimeToLive(index, write.document()));
            } else {
                documents.put(write.id(), write.document().entries());
            }
            long expiry = write.document().expiresAtMillis();
            if (expiry != Document.NEVER && keepsExpiries()) {
                expiries.put(write.id(), List.of(new IndexEntry(EXPIRY_FIELD, expiry)));
            } else if (write.change().isExpiry()) {
                expiries.put(write.id(), List.of());
            }
        }
        Map<String, Map<String, List<IndexEntry>>> stores = new LinkedHashMap<>(Map.of(index.store(), documents));
        if (!expiries.isEmpty() && keepsExpiries()) {
            stores.put(index.store() + EXPIRY_STORE_SUFFIX, expiries);
        }
        try {
            inTransaction(tx -> {
                provider.restore(stores, fieldsOf(index), tx);
                if (!mortal.isEmpty()) {
                    provider.mutate(Map.of(index.store(), mortal), fieldsOf(index), tx);
                }
            });
        } catch (BackendException | RuntimeException e) {
            // Some of it may have landed.
            writes.forEach(write -> write.change().distrust());
            if (Throwables.getCausalChain(e).stream().anyMatch(RestoreWriter::isOutage)) {
                throw new OutageException(server, e);
            }
            return e;
        }
        writes.forEach(DocumentWrite::doneUnlessChanged);
        return null;
    }

    /** Solr's restore drops a time to live. Adding the document as new keeps it, and replaces the old one too. */
    private static IndexMutation withTimeToLive(ManagedIndex index, Document document) {
        IndexMutation whole = new IndexMutation(index.fieldInformation(), true, false);
        for (IndexEntry entry : document.entries()) {
            IndexEntry copy = new IndexEntry(entry.field, entry.value);
            copy.setMetaData(EntryMetaData.TTL, document.lifeSeconds());
            whole.addition(copy);
        }
        return whole;
    }

    private boolean isSolr() {
        return provider.getClass().getSimpleName().equals("SolrIndex");
    }

    /** Lucene commits each write. JanusGraph has no way to make Solr commit but this setting. */
    @Override
    public void refresh(ManagedIndex index) {
        if (isSolr()
                && !Boolean.TRUE.equals(settings.get((ConfigOption<?>)
                        ConfigElement.parse(GraphDatabaseConfiguration.ROOT_NS, "index.x.solr.wait-searcher")
                                .element))) {
            throw new CdcConfigurationException("Solr shows a write only after a commit. Set index."
                    + index.backingIndex() + ".solr.wait-searcher=true.");
        }
    }

    @Override
    public void forEachId(ManagedIndex index, Consumer<String> sink) {
        try {
            inTransaction(
                    tx -> provider.query(new RawQuery(index.store(), "*:*", new Parameter<?>[0]), fieldsOf(index), tx)
                            .forEach(hit -> sink.accept(hit.getResult())));
        } catch (BackendException | RuntimeException e) {
            throw new OutageException(server, e);
        }
    }

    @Override
    public long count(ManagedIndex index) {
        AtomicLong count = new AtomicLong();
        try {
            inTransaction(tx -> count.set(
                    provider.totals(new RawQuery(index.store(), "*:*", new Parameter<?>[0]), fieldsOf(index), tx)));
        } catch (BackendException | RuntimeException e) {
            throw new OutageException(server, e);
        }
        return count.get();
    }

    /** One shard of Solr can be down while the probe's is fine. Solr is not on our classpath, but gives its status. */
    private static boolean isOutage(Throwable cause) {
        try {
            return !Integer.valueOf(400).equals(MethodUtils.invokeExactMethod(cause, "code"));
        } catch (ReflectiveOperationException noStatus) {
            return cause instanceof IOException || cause instanceof TimeoutException;
        }
    }

    @Override
    public void probe(ManagedIndex index) {
        IndexMissingException.requireOwnStore(index);
        try {
            inTransaction(tx ->
                    provider.restore(Map.of(index.store(), Map.of(PROBE_ID, List.of())), fieldsOf(index), tx));
        } catch (BackendException | RuntimeException e) {
            throw new OutageException(server, e);
        }
    }

    private interface Work {
        void run(BaseTransaction tx) throws BackendException;
    }

    private void inTransaction(Work work) throws BackendException {
        BaseTransaction tx = begin();
        try {
            work.run(tx);
        } catch (BackendException | RuntimeException e) {
            tx.rollback();
            throw e;
        }
        tx.commit();
    }

    /** Lucene makes a store on first use, so expiry times get one of their own, where commits never meet them. */
    private boolean keepsExpiries() {
        return provider.getClass().getSimpleName().equals("LuceneIndex");
    }

    @Override
    public List<String> expired(ManagedIndex index, Set<String> except, int limit) {
        if (!keepsExpiries()) {
            return List.of();
        }
        IndexQuery due = new IndexQuery(
                index.store() + EXPIRY_STORE_SUFFIX,
                PredicateCondition.of(EXPIRY_FIELD, Cmp.LESS_THAN_EQUAL, System.currentTimeMillis()),
                limit + except.size());
        try {
            BaseTransaction tx = begin();
            try {
                return provider.query(due, fieldsOf(index), tx)
                        .filter(id -> !except.contains(id))
                        .collect(Collectors.toList());
            } finally {
                tx.rollback();
            }
        } catch (BackendException e) {
            throw new OutageException(server, e);
        }
    }

    private BaseTransaction begin() throws BackendException {
        return provider.beginTransaction(StandardBaseTransactionConfig.of(TimestampProviders.MICRO));
    }

    private static KeyInformation.IndexRetriever fieldsOf(ManagedIndex index) {
        return new KeyInformation.IndexRetriever() {
            @Override
            public KeyInformation get(String store, String field) {
                return get(store).get(field);
            }

            @Override
            public KeyInformation.StoreRetriever get(String store) {
                return store.equals(index.store()) ? index.fieldInformation() : field -> EXPIRY_TYPE;
            }

            @Override
            public void invalidate(String store) {}
        };
    }
}
