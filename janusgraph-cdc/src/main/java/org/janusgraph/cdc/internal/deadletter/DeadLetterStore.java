package org.janusgraph.cdc.internal.deadletter;

import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.failure.OutageException;

/** Where letters are kept, each under a key. A later one replaces an earlier. Any method may throw {@link OutageException}. */
public interface DeadLetterStore extends AutoCloseable {
    /** What to call it in a message. */
    String name();

    /** Each under its {@link DeadLetter#identity}. Returns once they are safe. */
    void put(List<DeadLetter> letters);

    void remove(List<String> keys);

    /** By key, oldest first. */
    Map<String, DeadLetter> readAll();

    /** The oldest of those about documents, as many as fit in memory. Asking again is cheap. */
    Map<String, DeadLetter> readRefusals();

    @Override
    void close();
}
