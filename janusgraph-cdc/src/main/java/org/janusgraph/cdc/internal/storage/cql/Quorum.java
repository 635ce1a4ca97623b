package org.janusgraph.cdc.internal.storage.cql;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.cql.CQLConfigOptions;

/** The worker reads at quorum, and asks no other data centre unless the graph's own reads do. */
final class Quorum {
    private Quorum() {}

    static boolean isLocal(Configuration settings) {
        return settings.get(CQLConfigOptions.READ_CONSISTENCY).startsWith("LOCAL_");
    }

    static ConsistencyLevel of(Configuration settings) {
        return isLocal(settings) ? ConsistencyLevel.LOCAL_QUORUM : ConsistencyLevel.QUORUM;
    }
}
