package org.janusgraph.cdc.patch.cql;

import org.janusgraph.cdc.patch.core.CapturingStore;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.cql.CQLStoreManager;

/** Woven into {@link CQLStoreManager}, so that the core patch can ask about the table without depending on CQL. */
public interface CapturingCqlStore extends CapturingStore {
    @Override
    default boolean capturesEdgestore(Configuration settings) {
        return settings.get(EdgestoreCdc.CDC) || new EdgestoreCdc((CQLStoreManager) this).isOn();
    }
}
