package org.janusgraph.cdc.testkit.oracle;

/** One way in which a mixed index differs from the graph. The document id is empty for {@link Kind#NO_INDEX}. */
public record Difference(Kind kind, String index, String documentId, String detail) {
    public enum Kind {
        /** The element has indexed values and no document. */
        MISSING,
        /** The document has other values than the element. */
        STALE,
        /** The document has no element, or one without indexed values. */
        ORPHANED,
        /** Elasticsearch has no such index. */
        NO_INDEX
    }

    @Override
    public String toString() {
        return kind + " " + index + "/" + documentId + ": " + detail;
    }
}
