package org.janusgraph.cdc.internal.index;

import java.util.Map;

/** How an index changes a document on its way in. By default it does not. */
public interface IngestEffects {
    default boolean hasPipelines() {
        return false;
    }

    /** Whether the field is searchable, but cannot be read back. */
    default boolean hides(String field) {
        return false;
    }

    /** What the pipelines make of each, by id. One that they drop does not exist, and one that they refuse stays as it is. */
    default Map<String, StoredDocument> afterPipelines(Map<String, StoredDocument> sent) {
        return sent;
    }
}
