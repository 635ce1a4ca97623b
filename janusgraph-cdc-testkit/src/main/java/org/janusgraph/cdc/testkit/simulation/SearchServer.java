package org.janusgraph.cdc.testkit.simulation;

import com.google.common.collect.Iterables;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** All mixed indexes, and what is wrong with their server. */
final class SearchServer {
    private final Scheduler scheduler;
    private final Map<String, VersionedStore> stores = new TreeMap<>();
    /** Those whose writes got past a deletion that had been forgotten. Only they can put that right. */
    final Set<WorkerProcess> overtakers = new HashSet<>();

    long downUntilNanos;
    /** Whether requests and replies get lost or come late. */
    boolean unreliable;
    /** Whether a write that its sender had given up on got past a forgotten deletion. */
    boolean overtakenUnseen;

    int lateWrites;

    SearchServer(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    VersionedStore store(String name) {
        return stores.computeIfAbsent(name, same -> new VersionedStore(scheduler));
    }

    VersionedStore anyStore() {
        store("vertices");
        return Iterables.get(stores.values(), scheduler.random.nextInt(stores.size()));
    }
}
