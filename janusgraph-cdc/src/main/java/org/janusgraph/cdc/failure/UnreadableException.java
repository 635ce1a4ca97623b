package org.janusgraph.cdc.failure;

import java.util.function.Supplier;

/** One record or stored value makes no sense. Trying again will not help, and nothing else is affected. */
public final class UnreadableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnreadableException(String problem) {
        super(problem);
    }

    public UnreadableException(String problem, Throwable cause) {
        super(problem, cause);
    }

    /** Runs a parser that signals bad bytes with whatever exception it happens to hit. */
    public static <T> T whileParsing(String what, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (OutageException | UnreadableException e) {
            throw e;
        } catch (RuntimeException | AssertionError e) {
            throw new UnreadableException("unreadable " + what + ": " + e, e);
        }
    }
}
