package org.janusgraph.cdc;

/** The changes are committed, and the workers will index them, but a search cannot count on them yet. */
public final class NotSearchableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    NotSearchableException(String problem) {
        super(problem);
    }
}
