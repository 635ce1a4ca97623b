package org.janusgraph.cdc.internal.wiring;

import org.janusgraph.cdc.internal.deadletter.DeadLetterStore;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.source.RecordDecoder;
import org.janusgraph.cdc.internal.source.Source;
import org.janusgraph.cdc.internal.storage.HeartbeatWriter;

/** All that a worker needs from one kind of source. */
public interface SourceKit extends AutoCloseable {
    /** One more consumer in the workers' group. */
    Source newSource(Retrier retrier);

    DeadLetterStore openDeadLetters();

    /** For reading a dead letter's record again. */
    RecordDecoder decoder();

    HeartbeatWriter heartbeatWriter();

    @Override
    void close();
}
