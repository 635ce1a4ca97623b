package org.janusgraph.cdc.internal.index.solr;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.index.DocumentWrite;
import org.janusgraph.cdc.internal.index.ProviderWriter;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.BaseTransaction;
import org.janusgraph.diskstorage.EntryMetaData;
import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.configuration.ConfigOption;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.indexing.IndexEntry;
import org.janusgraph.diskstorage.indexing.IndexMutation;
import org.janusgraph.diskstorage.indexing.IndexProvider;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** Solr expires whole documents by itself, and shows a write only after a commit. */
public final class SolrWriter extends ProviderWriter {
    private final Configuration settings;

    public SolrWriter(Supplier<IndexProvider> provider, Configuration settings, String backingIndex) {
        super(provider, backingIndex);
        this.settings = settings;
    }

    /** Solr's restore drops a time to live. Adding the document as new keeps it, and replaces the old one too. */
    @Override
    protected void store(IndexProvider open, BaseTransaction tx, ManagedIndex index, List<DocumentWrite> writes)
            throws BackendException {
        List<DocumentWrite> lasting = new ArrayList<>();
        Map<String, IndexMutation> expiring = new HashMap<>();
        for (DocumentWrite write : writes) {
            if (!write.document().isEmpty() && write.document().lifeSeconds() > 0) {
                expiring.put(write.id(), withTimeToLive(index, write.document()));
            } else {
                lasting.add(write);
            }
        }
        super.store(open, tx, index, lasting);
        if (!expiring.isEmpty()) {
            open.mutate(Map.of(index.store(), expiring), fields(index.fieldInformation()), tx);
        }
    }

    private static IndexMutation withTimeToLive(ManagedIndex index, Document document) {
        IndexMutation whole = new IndexMutation(index.fieldInformation(), true, false);
        for (IndexEntry entry : document.entries()) {
            IndexEntry copy = new IndexEntry(entry.field, entry.value);
            copy.setMetaData(EntryMetaData.TTL, document.lifeSeconds());
            whole.addition(copy);
        }
        return whole;
    }

    /** One shard can be down while the probe's is fine. Solr's client is not on our classpath, but gives its status. */
    @Override
    protected boolean isOutage(Throwable cause) {
        try {
            return !Integer.valueOf(400).equals(MethodUtils.invokeExactMethod(cause, "code"));
        } catch (ReflectiveOperationException noStatus) {
            return super.isOutage(cause);
        }
    }

    /** JanusGraph has no way to make Solr commit but this setting. */
    @Override
    public void refresh(ManagedIndex index) {
        // The option is known only once the provider's class has been loaded.
        ask((open, tx) -> true);
        if (!Boolean.TRUE.equals(settings.get((ConfigOption<?>)
                ConfigElement.parse(GraphDatabaseConfiguration.ROOT_NS, "index.x.solr.wait-searcher").element))) {
            throw new CdcConfigurationException("Solr shows a write only after a commit. Set index."
                    + index.backingIndex() + ".solr.wait-searcher=true.");
        }
    }
}
