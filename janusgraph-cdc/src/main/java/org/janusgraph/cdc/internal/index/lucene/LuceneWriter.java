package org.janusgraph.cdc.internal.index.lucene;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.index.DocumentWrite;
import org.janusgraph.cdc.internal.index.ProviderWriter;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.attribute.Cmp;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.BaseTransaction;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.indexing.IndexEntry;
import org.janusgraph.diskstorage.indexing.IndexProvider;
import org.janusgraph.diskstorage.indexing.IndexQuery;
import org.janusgraph.diskstorage.indexing.KeyInformation;
import org.janusgraph.diskstorage.indexing.StandardKeyInformation;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.query.condition.PredicateCondition;

/** Lucene makes a store on first use, so expiry times get one of their own, where commits never meet them. */
public final class LuceneWriter extends ProviderWriter {
    private static final String EXPIRY_STORE_SUFFIX = "CdcExpiry";
    private static final String EXPIRY_FIELD = "expiresAt";
    private static final KeyInformation.IndexRetriever EXPIRY_TYPE =
            fields(field -> new StandardKeyInformation(Long.class, Cardinality.SINGLE));

    private final Configuration settings;

    public LuceneWriter(Supplier<IndexProvider> provider, Configuration settings, String backingIndex) {
        super(provider, backingIndex);
        this.settings = settings;
    }

    @Override
    protected void store(IndexProvider open, BaseTransaction tx, ManagedIndex index, List<DocumentWrite> writes)
            throws BackendException {
        super.store(open, tx, index, writes);
        Map<String, List<IndexEntry>> expiries = new HashMap<>();
        for (DocumentWrite write : writes) {
            long expiry = write.document().expiresAtMillis();
            if (expiry != Document.NEVER) {
                expiries.put(write.id(), List.of(new IndexEntry(EXPIRY_FIELD, expiry)));
            } else if (write.change().isExpiry()) {
                expiries.put(write.id(), List.of());
            }
        }
        if (!expiries.isEmpty()) {
            open.restore(Map.of(index.store() + EXPIRY_STORE_SUFFIX, expiries), EXPIRY_TYPE, tx);
        }
    }

    @Override
    public List<String> expired(ManagedIndex index, Instant now, Set<String> except, int limit) {
        IndexQuery due = new IndexQuery(
                index.store() + EXPIRY_STORE_SUFFIX,
                PredicateCondition.of(EXPIRY_FIELD, Cmp.LESS_THAN_EQUAL, now.toEpochMilli()),
                limit + except.size());
        return ask((open, tx) -> open.query(due, EXPIRY_TYPE, tx)
                .filter(id -> !except.contains(id))
                .collect(Collectors.toList()));
    }

    /** Opening Lucene makes its folder, so a wrong path would pass for an empty index. */
    @Override
    public long count(ManagedIndex index) {
        if (settings.has(GraphDatabaseConfiguration.INDEX_DIRECTORY)) {
            Path folder = Path.of(settings.get(GraphDatabaseConfiguration.INDEX_DIRECTORY));
            if (Files.notExists(folder)) {
                throw new OutageException(server, folder + " does not exist on this machine");
            }
        }
        return super.count(index);
    }
}
