package org.janusgraph.cdc.internal.config;

import com.google.common.primitives.Longs;
import org.janusgraph.cdc.failure.UnreadableException;

/** The most that one element may bring to its documents. docs/configuration.md states it. */
public final class SizeLimit {
    private static final long MEGABYTE = 1 << 20;

    /** While a document is built and sent, it exists in several forms at once. */
    public static final long ELEMENT_BYTES =
            Longs.constrainToRange(Runtime.getRuntime().maxMemory() / 25 / MEGABYTE, 20, 100) * MEGABYTE;

    /** Room for one cell that is just within the limit. */
    public static final long REPLY_BYTES = ELEMENT_BYTES + MEGABYTE;

    private SizeLimit() {}

    public static UnreadableException exceeded() {
        return new UnreadableException(
                "its indexed values are over the limit of " + ELEMENT_BYTES / MEGABYTE + " MB for one element");
    }
}
