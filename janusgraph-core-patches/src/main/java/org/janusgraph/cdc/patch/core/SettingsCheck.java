package org.janusgraph.cdc.patch.core;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.INDEX_NS;

import org.janusgraph.core.JanusGraphConfigurationException;
import org.janusgraph.diskstorage.StandardStoreManager;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;

/** Refuses settings under which nobody would maintain an index. */
final class SettingsCheck {

    private SettingsCheck() {}

    static void check(Configuration settings, KeyColumnValueStoreManager store) {
        for (String index : settings.getContainedNamespaces(INDEX_NS)) {
            String enabled = CdcOptions.key(CdcOptions.ENABLED, index);
            String synchronous = CdcOptions.key(CdcOptions.SYNCHRONOUS, index);
            boolean isEnabled = settings.get(CdcOptions.ENABLED, index);
            if (isEnabled && isStockCql(store)) {
                throw new JanusGraphConfigurationException(
                        enabled + "=true needs janusgraph-cql-patches. Put that jar in place of janusgraph-cql.");
            }
            if (settings.get(CdcOptions.SYNCHRONOUS, index)) {
                continue;
            }
            if (!isEnabled) {
                throw unmaintained(synchronous, "CDC is not enabled for it", enabled);
            }
            if (store instanceof CapturingStore && !((CapturingStore) store).capturesEdgestore(settings)) {
                throw unmaintained(synchronous, "the edgestore table has CDC off", "storage.cql.cdc");
            }
        }
    }

    /** This jar cannot depend on the CQL one, so it looks the type up. */
    private static boolean isStockCql(KeyColumnValueStoreManager store) {
        try {
            return !(store instanceof CapturingStore)
                    && Class.forName(
                                    StandardStoreManager.CQL.getManagerClass(),
                                    false,
                                    store.getClass().getClassLoader())
                            .isInstance(store);
        } catch (ClassNotFoundException noCql) {
            return false;
        }
    }

    private static JanusGraphConfigurationException unmaintained(String synchronous, String cause, String fix) {
        return new JanusGraphConfigurationException(String.format(
                "%1$s=false would leave the index maintained by nobody, because %2$s. Set %3$s=true, or %1$s=true.",
                synchronous, cause, fix));
    }
}
