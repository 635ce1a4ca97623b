package org.janusgraph.cdc.inspect;

import org.jspecify.annotations.Nullable;

/**
 * The state of one link of the chain.
 *
 * @param fix null if it is fine, or could not be checked
 */
public record Finding(State state, String detail, @Nullable String fix) {
    public enum State {
        OK,
        FAIL,
        /** It rests on a link that failed, or cannot be seen from here. */
        SKIP
    }

    public static Finding ok(String detail) {
        return new Finding(State.OK, detail, null);
    }

    public static Finding skip(String why) {
        return new Finding(State.SKIP, why, null);
    }

    public static Finding fail(String detail, String fix) {
        return new Finding(State.FAIL, detail, fix);
    }
}
