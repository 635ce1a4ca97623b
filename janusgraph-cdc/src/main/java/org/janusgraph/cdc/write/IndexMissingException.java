package org.janusgraph.cdc.write;

/** One index needs a person, while its server is fine. */
public final class IndexMissingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public IndexMissingException(String problem) {
        super(problem);
    }
}
