package org.janusgraph.cdc.consume;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/** The offsets after some work. Checkpoints must be reached in the order of their deliveries. */
public final class Checkpoint {
    private final Map<PartitionProgress, OffsetAndMetadata> offsets = new HashMap<>();

    void include(PartitionProgress partition, OffsetAndMetadata next) {
        offsets.put(partition, next);
    }

    public void extendTo(Checkpoint later) {
        offsets.putAll(later.offsets);
    }

    /** The work is done, so these offsets may be committed. */
    public void reach() {
        offsets.forEach(PartitionProgress::advance);
    }

    /** Part of the work was left undone. These partitions commit nothing more until {@link ConsumeLoop#rewind}. */
    public void hold() {
        offsets.keySet().forEach(PartitionProgress::hold);
    }
}
