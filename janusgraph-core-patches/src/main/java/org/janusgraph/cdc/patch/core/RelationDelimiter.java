package org.janusgraph.cdc.patch.core;

import org.apache.commons.lang3.StringUtils;
import org.janusgraph.diskstorage.configuration.backend.KCVSConfiguration;
import org.janusgraph.graphdb.relations.RelationIdentifier;

/** JanusGraph takes the delimiter in relation ids from the JVM's settings, where no other process can see it. */
public final class RelationDelimiter {
    /** Among the graph's stored settings. */
    public static final String KEY = "cdc.relation-delimiter";

    private RelationDelimiter() {}

    /** Whether this JVM was given one. An instance that was not, such as a console, says nothing of the writers'. */
    public static boolean isSet() {
        String name = RelationIdentifier.JANUSGRAPH_RELATION_DELIMITER;
        return !StringUtils.isAllEmpty(System.getProperty(name), System.getenv(name));
    }

    static void publish(KCVSConfiguration stored) {
        if (isSet()) {
            stored.set(KEY, RelationIdentifier.TOSTRING_DELIMITER);
        }
    }
}
