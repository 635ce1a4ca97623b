package org.janusgraph.cdc.apply;

import java.util.List;
import java.util.Map;

/** What one call of the applier could not do. Everything else is done. */
public final class Outcome {
    private final List<Refusal> refusals;
    private final Map<String, String> missingIndexes;
    private final Map<String, Long> documentsByIndex;

    public Outcome(List<Refusal> refusals, Map<String, String> missingIndexes, Map<String, Long> documentsByIndex) {
        this.refusals = refusals;
        this.missingIndexes = missingIndexes;
        this.documentsByIndex = documentsByIndex;
    }

    public List<Refusal> refusals() {
        return refusals;
    }

    /** By name, the indexes whose share of the work was left undone, with the reason. */
    public Map<String, String> missingIndexes() {
        return missingIndexes;
    }

    /** How many writes and deletes were sent. */
    public long documents() {
        return documentsByIndex.values().stream().mapToLong(Long::longValue).sum();
    }

    public Map<String, Long> documentsByIndex() {
        return documentsByIndex;
    }
}
