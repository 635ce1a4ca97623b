package org.janusgraph.cdc.internal.index;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.core.schema.Parameter;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.BaseTransaction;
import org.janusgraph.diskstorage.indexing.IndexEntry;
import org.janusgraph.diskstorage.indexing.IndexProvider;
import org.janusgraph.diskstorage.indexing.KeyInformation;
import org.janusgraph.diskstorage.indexing.RawQuery;
import org.janusgraph.diskstorage.util.StandardBaseTransactionConfig;
import org.janusgraph.diskstorage.util.time.TimestampProviders;
import org.jspecify.annotations.Nullable;

/** Any index back end, through JanusGraph's own {@link IndexProvider}. It has no versions, so each write is confirmed. */
public class ProviderWriter implements IndexWriter {
    private final Supplier<IndexProvider> provider;
    protected final String server;

    public ProviderWriter(Supplier<IndexProvider> provider, String backingIndex) {
        this.provider = provider;
        this.server = "Index '" + backingIndex + "'";
    }

    /** What to do in a transaction. */
    protected interface Work<T> {
        T run(IndexProvider index, BaseTransaction tx) throws BackendException;
    }

    @Override
    public final Duration versionMemory(ManagedIndex index) {
        checkHistory(index);
        return Duration.ZERO;
    }

    @Override
    public final long[] versions(ManagedIndex index, List<String> documentIds) {
        return new long[documentIds.size()];
    }

    @Override
    public final void checkHistory(ManagedIndex index) {
        UnusableIndexException.requireOwnStore(index);
    }

    @Override
    public final void write(ManagedIndex index, List<DocumentWrite> writes) {
        if (tryToStore(index, writes) == null) {
            return;
        }
        // These back ends report bad data and outages alike. If an empty write goes through, it is the data.
        probe(index);
        if (writes.size() > 1) {
            Lists.partition(writes, (writes.size() + 1) / 2).forEach(half -> write(index, half));
            return;
        }
        Exception again = tryToStore(index, writes);
        if (again != null) {
            probe(index);
            writes.get(0).refuse(ExceptionUtils.getRootCauseMessage(again));
        }
    }

    private @Nullable Exception tryToStore(ManagedIndex index, List<DocumentWrite> writes) {
        try {
            inTransaction((open, tx) -> {
                store(open, tx, index, writes);
                return true;
            });
        } catch (BackendException | RuntimeException e) {
            // Some of it may have landed.
            writes.forEach(write -> write.change().distrust());
            if (Throwables.getCausalChain(e).stream().anyMatch(this::isOutage)) {
                throw new OutageException(server, e);
            }
            return e;
        }
        writes.forEach(DocumentWrite::stored);
        return null;
    }

    protected void store(IndexProvider open, BaseTransaction tx, ManagedIndex index, List<DocumentWrite> writes)
            throws BackendException {
        Map<String, List<IndexEntry>> documents = new HashMap<>();
        writes.forEach(write -> documents.put(write.id(), write.document().entries()));
        open.restore(Map.of(index.store(), documents), fields(index.fieldInformation()), tx);
    }

    protected boolean isOutage(Throwable cause) {
        return cause instanceof IOException || cause instanceof TimeoutException;
    }

    @Override
    public final void probe(ManagedIndex index) {
        checkHistory(index);
        ask((open, tx) -> {
            open.restore(Map.of(index.store(), Map.of(PROBE_ID, List.of())), fields(index.fieldInformation()), tx);
            return true;
        });
    }

    @Override
    public void refresh(ManagedIndex index) {}

    @Override
    public long count(ManagedIndex index) {
        return ask((open, tx) -> open.totals(everything(index), fields(index.fieldInformation()), tx));
    }

    @Override
    public final void forEachId(ManagedIndex index, Consumer<String> sink) {
        ask((open, tx) -> {
            open.query(everything(index), fields(index.fieldInformation()), tx)
                    .forEach(hit -> sink.accept(hit.getResult()));
            return true;
        });
    }

    private static RawQuery everything(ManagedIndex index) {
        return new RawQuery(index.store(), "*:*", new Parameter<?>[0]);
    }

    @Override
    public List<String> expired(ManagedIndex index, Instant now, Set<String> except, int limit) {
        return List.of();
    }

    /** Any failure is an outage. */
    protected final <T> T ask(Work<T> work) {
        try {
            return inTransaction(work);
        } catch (BackendException | RuntimeException e) {
            throw new OutageException(server, e);
        }
    }

    private <T> T inTransaction(Work<T> work) throws BackendException {
        BaseTransaction tx =
                provider.get().beginTransaction(StandardBaseTransactionConfig.of(TimestampProviders.MICRO));
        T result;
        try {
            result = work.run(provider.get(), tx);
        } catch (BackendException | RuntimeException e) {
            tx.rollback();
            throw e;
        }
        tx.commit();
        return result;
    }

    protected static KeyInformation.IndexRetriever fields(KeyInformation.StoreRetriever ofStore) {
        return new KeyInformation.IndexRetriever() {
            @Override
            public KeyInformation get(String store, String field) {
                return ofStore.get(field);
            }

            @Override
            public KeyInformation.StoreRetriever get(String store) {
                return ofStore;
            }

            @Override
            public void invalidate(String store) {}
        };
    }
}
