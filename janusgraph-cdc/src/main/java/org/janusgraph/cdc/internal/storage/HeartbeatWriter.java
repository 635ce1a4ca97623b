package org.janusgraph.cdc.internal.storage;

import java.util.Collection;

/** Writes heartbeats to the edgestore, where they take the same way to the source as a commit. */
public interface HeartbeatWriter {
    /** Returns the write time that their events will carry. */
    long send(Collection<byte[]> rows);

    /** Mends whatever would keep writes from the source, where that can be done from here. */
    default void keepWritesCaptured() {}
}
