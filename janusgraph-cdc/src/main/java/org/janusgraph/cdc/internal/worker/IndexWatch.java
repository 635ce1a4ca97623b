package org.janusgraph.cdc.internal.worker;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.engine.HeldIndexes;
import org.janusgraph.cdc.internal.index.Indexes;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.runtime.Throttle;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds an index that takes no writes while others do, lets it go when it is well, and notices one that was restored. */
public final class IndexWatch implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(IndexWatch.class);
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration HISTORY_INTERVAL = Duration.ofSeconds(5);

    private final Throttle historyChecks;
    /** The servers that it has reported. */
    private final Set<String> unavailable = new HashSet<>();

    private boolean first = true;
    private final Retrier retrier;
    private final SchemaWatcher schema;
    private final Indexes indexes;
    private final HeldIndexes held;

    public IndexWatch(
            Environment environment, Retrier retrier, SchemaWatcher schema, Indexes indexes, HeldIndexes held) {
        this.retrier = retrier;
        this.schema = schema;
        this.indexes = indexes;
        this.held = held;
        this.historyChecks = new Throttle(environment, HISTORY_INTERVAL);
    }

    @Override
    public Duration step() {
        if (historyChecks.tryAcquire()) {
            checkHistories();
            first = false;
        }
        List<ManagedIndex> all = schema.latest().indexes();
        held.releaseAllBut(all.stream().map(ManagedIndex::id).collect(Collectors.toSet()));
        all.forEach(index -> judge(index, all));
        return TICK;
    }

    /** The first check also connects while the consumers join their group, and tells of a problem before there is work. */
    private void checkHistories() {
        Set<String> before = Set.copyOf(unavailable);
        unavailable.clear();
        for (ManagedIndex index : retrier.get(schema::read).indexes()) {
            try {
                if (!held.contains(index.id())) {
                    indexes.of(index).checkHistory(index);
                }
            } catch (UnusableIndexException e) {
                if (first) {
                    LOG.warn("The index {} cannot be written, because {}", index.name(), e.getMessage());
                }
            } catch (OutageException e) {
                unavailable.add(e.server());
                retrier.report(e);
            }
        }
        Sets.difference(before, unavailable).forEach(retrier::recovered);
    }

    /** While no index is well, waiting is cheaper than reading the same events twice. */
    private void judge(ManagedIndex index, List<ManagedIndex> all) {
        boolean failed = held.takeFailure(index.id());
        if (held.contains(index.id())) {
            if (problemOf(index).isEmpty()) {
                held.release(index.id());
            }
        } else if (failed
                && all.size() > 1
                && problemOf(index).isPresent()
                && all.stream()
                        .anyMatch(other ->
                                other.id() != index.id() && problemOf(other).isEmpty())) {
            // Asked again, since the whole server may have come back in between.
            problemOf(index).ifPresent(problem -> held.hold(index.id(), problem));
        }
    }

    private Optional<String> problemOf(ManagedIndex index) {
        try {
            indexes.of(index).probe(index);
            return Optional.empty();
        } catch (UnusableIndexException | OutageException e) {
            return Optional.of("the index " + index.name() + " takes no writes (" + e.getMessage() + ")");
        }
    }
}
