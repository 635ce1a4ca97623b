package org.janusgraph.cdc.internal.runtime;

import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A reason is our own words, then a colon and whatever a server or a parser said, which can quote a value. */
public final class Reasons {
    private Reasons() {}

    public static String withoutValues(@Nullable String reason) {
        return StringUtils.substringBefore(String.valueOf(reason), ": ");
    }
}
