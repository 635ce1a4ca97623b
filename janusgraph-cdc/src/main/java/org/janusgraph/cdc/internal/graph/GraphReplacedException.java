package org.janusgraph.cdc.internal.graph;

/** The graph in the keyspace is no longer the one whose settings this process has read. It must be opened anew. */
public final class GraphReplacedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    GraphReplacedException(String setting) {
        super("The graph was made anew or reconfigured, and has another " + setting + " now. Open it again.");
    }
}
