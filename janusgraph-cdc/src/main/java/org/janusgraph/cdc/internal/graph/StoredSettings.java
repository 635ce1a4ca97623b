package org.janusgraph.cdc.internal.graph;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.patch.core.CdcOptions;
import org.janusgraph.cdc.patch.core.IndexMode;
import org.janusgraph.cdc.patch.core.PatchedInstances;
import org.janusgraph.cdc.patch.core.RelationDelimiter;
import org.janusgraph.core.JanusGraphException;
import org.janusgraph.diskstorage.configuration.BasicConfiguration;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;
import org.janusgraph.diskstorage.configuration.backend.KCVSConfiguration;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** What writers and workers tell each other through the graph's stored configuration. Never cached. */
public final class StoredSettings {
    private static final String LAST_SWEEP = "cdc.last-sweep";
    private static final String RESTORED_AT = "cdc.restored-at";
    /** In the reason for a repair, where it tells that any share of the documents may be left over. */
    public static final String RESTORED = "was restored or replaced";

    private final Environment environment;
    private final SystemTable table;
    private final Configuration atOpen;
    private final GraphIds ids;
    private final KCVSConfiguration stored;
    private final Set<String> backingIndexes;
    private final Set<String> enabledAtOpen;

    public StoredSettings(Environment environment, Configuration atOpen, SystemTable table, GraphIds ids) {
        this.environment = environment;
        this.table = table;
        this.ids = ids;
        this.atOpen = atOpen;
        this.stored = table.storedSettings();
        this.backingIndexes =
                ImmutableSortedSet.copyOf(atOpen.getContainedNamespaces(GraphDatabaseConfiguration.INDEX_NS));
        this.enabledAtOpen = Set.copyOf(Sets.filter(backingIndexes, index -> atOpen.get(CdcOptions.ENABLED, index)));
    }

    /** The backing indexes that this process, the stored settings or any writer has put under CDC. */
    public Set<String> managedBackingIndexes() {
        return managedIn(read());
    }

    /** @throws CdcConfigurationException if there are none */
    public Set<String> requireManagedIndexes(String graphName) {
        Set<String> managed = managedBackingIndexes();
        if (managed.isEmpty()) {
            throw new CdcConfigurationException("No index of the graph in keyspace " + graphName
                    + " has CDC enabled. Set index.[X].cdc.enabled=true in the graph's properties.");
        }
        return managed;
    }

    private Set<String> managedIn(Configuration now) {
        Set<String> managed = new TreeSet<>(IndexMode.managedIndexes(now).keySet());
        managed.addAll(enabledAtOpen);
        return managed;
    }

    /**
     * It also makes the graph's ids follow the writers' delimiter.
     *
     * @param onlyManaged whether to leave out the backing indexes that are not under CDC
     * @throws GraphReplacedException if a setting that decides how cells are read, or where documents go, has changed
     */
    public GraphState state(boolean onlyManaged) {
        BasicConfiguration now = read();
        if (now.isFrozen()) {
            FixedSettings.requireSame(atOpen, now);
        }
        ReadConfiguration raw = now.getConfiguration();
        Optional.ofNullable(raw.get(RelationDelimiter.KEY, String.class)).ifPresent(ids::useDelimiter);
        return new GraphState(
                onlyManaged ? managedIn(now) : backingIndexes(),
                Objects.requireNonNullElse(raw.get(RESTORED_AT, Instant.class), Instant.EPOCH));
    }

    /** Makes every process forget what it has read of the schema. */
    public void noteRestore() {
        access(() -> stored.set(RESTORED_AT, environment.now()));
    }

    /** The reason, by backing index. */
    public Map<String, String> repairsNeeded() {
        Configuration now = read();
        Map<String, String> reasons = new TreeMap<>();
        for (String index : backingIndexes()) {
            if (now.has(CdcOptions.REPAIR_NEEDED, index)) {
                reasons.put(index, now.get(CdcOptions.REPAIR_NEEDED, index));
            }
        }
        return reasons;
    }

    public void requestRepair(String backingIndex, String reason) {
        boolean afterRestore = repairsNeeded().getOrDefault(backingIndex, "").contains(RESTORED);
        String notice = afterRestore && !reason.contains(RESTORED)
                ? reason + ", after the graph or an index " + RESTORED
                : reason;
        access(() -> stored.set(
                CdcOptions.key(CdcOptions.REPAIR_NEEDED, backingIndex), notice + ", noticed at " + environment.now()));
    }

    public void noteSweep(String result) {
        access(() -> stored.set(LAST_SWEEP, environment.now().truncatedTo(ChronoUnit.SECONDS) + ", " + result));
    }

    /** The latest pass that any worker finished. */
    public Optional<String> lastSweep() {
        return Optional.ofNullable(read().getConfiguration().get(LAST_SWEEP, String.class));
    }

    /** Whether each open instance is known to write markers. */
    public Map<String, Boolean> openInstances() {
        return PatchedInstances.amongOpen(read().getConfiguration());
    }

    /** When each open instance was opened. */
    Map<String, Instant> instanceStarts() {
        Configuration now = read();
        return Maps.toMap(
                now.getContainedNamespaces(GraphDatabaseConfiguration.REGISTRATION_NS),
                id -> now.get(GraphDatabaseConfiguration.REGISTRATION_TIME, id));
    }

    /** Leaves a newer notice in place: the repair may have passed by what that one is about. */
    public void clearRepair(String backingIndex, String notice) {
        if (notice.equals(repairsNeeded().get(backingIndex))) {
            access(() -> stored.remove(CdcOptions.key(CdcOptions.REPAIR_NEEDED, backingIndex)));
        }
    }

    /** Notes that one shard has backfilled an index. Returns true, and forgets them, once all have for these fields. */
    public boolean finishShard(String backingIndex, long indexId, String fields, int shard, int shards) {
        IntFunction<String> key = number -> String.format(
                Locale.ROOT, "index.%s.cdc.backfilled.%d.%d-of-%d", backingIndex, indexId, number, shards);
        access(() -> stored.set(key.apply(shard), fields));
        ReadConfiguration now = read().getConfiguration();
        boolean all = IntStream.rangeClosed(1, shards)
                .allMatch(number -> fields.equals(now.get(key.apply(number), String.class)));
        if (all) {
            access(() -> IntStream.rangeClosed(1, shards).mapToObj(key).forEach(stored::remove));
        }
        return all;
    }

    private void access(Runnable write) {
        try {
            write.run();
        } catch (JanusGraphException e) {
            throw table.outage(e);
        }
    }

    /** All of them, under CDC or not. */
    public Set<String> backingIndexes() {
        return backingIndexes;
    }

    private BasicConfiguration read() {
        try {
            return new BasicConfiguration(
                    GraphDatabaseConfiguration.ROOT_NS,
                    stored.asReadConfiguration(),
                    BasicConfiguration.Restriction.NONE);
        } catch (JanusGraphException e) {
            throw table.outage(e);
        }
    }
}
