package org.janusgraph.cdc.internal.runtime;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Work that goes on in steps. Its steps never overlap. */
public interface Task {
    /** Returns the pause before the next step, or null if this was the last. */
    @Nullable
    Duration step();
}
