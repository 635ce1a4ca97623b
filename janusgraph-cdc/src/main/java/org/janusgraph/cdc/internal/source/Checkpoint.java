package org.janusgraph.cdc.internal.source;

import java.util.HashMap;
import java.util.Map;

/** The offsets after some work. Checkpoints must be reached in the order of their deliveries. */
public final class Checkpoint {
    private final Map<PartitionProgress, Position> offsets = new HashMap<>();

    void include(PartitionProgress partition, Position next) {
        offsets.put(partition, next);
    }

    public void extendTo(Checkpoint later) {
        offsets.putAll(later.offsets);
    }

    /** The work is done, so these offsets may be committed. */
    public void reach() {
        offsets.forEach(PartitionProgress::advance);
    }

    /** Part of the work was left undone. These partitions commit nothing more until {@link Source#rewind}. */
    public void hold() {
        offsets.keySet().forEach(PartitionProgress::hold);
    }
}
