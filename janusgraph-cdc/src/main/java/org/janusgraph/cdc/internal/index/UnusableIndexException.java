package org.janusgraph.cdc.internal.index;

import org.janusgraph.cdc.internal.schema.ManagedIndex;

/** One index is missing, closed or not ours. It needs a person, while its server is fine. */
public final class UnusableIndexException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean foreign;

    public UnusableIndexException(String problem) {
        this(problem, false);
    }

    /** @param foreign whether an index of that name exists, and is another graph's or another index's too */
    public UnusableIndexException(String problem, boolean foreign) {
        super(problem);
        this.foreign = foreign;
    }

    public static void requireOwnStore(ManagedIndex index) {
        index.conflict().ifPresent(conflict -> {
            throw new UnusableIndexException(conflict, true);
        });
    }

    public boolean isForeign() {
        return foreign;
    }
}
