package org.janusgraph.cdc.internal.feed;

import java.util.List;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.feed.FeedEvent;

/** Where the events go. */
public interface FeedOutput extends AutoCloseable {
    /** Once it returns, they are safe, and their offsets are committed. It may throw {@link OutageException}. */
    void write(List<FeedEvent> events);

    @Override
    default void close() {}
}
