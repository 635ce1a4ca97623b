package org.janusgraph.cdc.internal.source;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Some events, on their way from a source to whoever works on them. */
public final class Delivery {
    private final List<PartitionEvents> events = new ArrayList<>();
    private final Checkpoint checkpoint = new Checkpoint();
    private final List<String> gaps = new ArrayList<>();
    private boolean backlog;

    /** @param next the position after them */
    public void add(PartitionProgress progress, int size, Position next, Consumer<PartitionEvents.Handler> reader) {
        events.add(new PartitionEvents(progress.partition(), size, progress.knownSince(next.offset), reader));
        checkpoint.include(progress, next);
    }

    public void addGap(PartitionProgress progress, long resumeAt, String description) {
        gaps.add(description);
        checkpoint.include(progress, new Position(resumeAt, Position.NO_EPOCH));
    }

    public void setBacklog(boolean more) {
        backlog = more;
    }

    public boolean isEmpty() {
        return events.isEmpty() && gaps.isEmpty();
    }

    public List<PartitionEvents> events() {
        return events;
    }

    public Checkpoint checkpoint() {
        return checkpoint;
    }

    /** Events that the source lost unread. The checkpoint moves past them, so record the loss before reaching it. */
    public List<String> gaps() {
        return gaps;
    }

    /** Whether more events are waiting right behind these. */
    public boolean hasBacklog() {
        return backlog;
    }
}
