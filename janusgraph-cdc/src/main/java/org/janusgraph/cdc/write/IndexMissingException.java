package org.janusgraph.cdc.write;

import org.janusgraph.cdc.schema.ManagedIndex;

/** One index needs a person, while its server is fine. */
public final class IndexMissingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean foreign;

    public IndexMissingException(String problem) {
        this(problem, false);
    }

    /** @param foreign whether an index of that name exists, and is another graph's or another index's too */
    public IndexMissingException(String problem, boolean foreign) {
        super(problem);
        this.foreign = foreign;
    }

    public static void requireOwnStore(ManagedIndex index) {
        index.conflict().ifPresent(conflict -> {
            throw new IndexMissingException(conflict, true);
        });
    }

    public boolean isForeign() {
        return foreign;
    }
}
