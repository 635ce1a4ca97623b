package org.janusgraph.cdc.worker;

import com.google.common.base.Stopwatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the work, for a log line now and then. */
final class Progress {
    private static final Logger LOG = LoggerFactory.getLogger(Progress.class);

    private final Stopwatch since = Stopwatch.createStarted();
    private long events;
    private long documents;
    private long deadLetters;

    synchronized void add(long newEvents, long newDocuments, long newDeadLetters) {
        events += newEvents;
        documents += newDocuments;
        deadLetters += newDeadLetters;
    }

    synchronized void log() {
        if (events + documents > 0) {
            LOG.info(
                    "In the last {} s: {} events, {} documents written or deleted, {} dead letters",
                    since.elapsed().toSeconds(),
                    events,
                    documents,
                    deadLetters);
        }
        events = 0;
        documents = 0;
        deadLetters = 0;
        since.reset().start();
    }
}
