package org.janusgraph.cdc.worker;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.HeldIndexes;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.cdc.write.IndexMissingException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds an index that takes no writes while others do, lets it go when it is well, and notices one that was restored. */
final class IndexWatch implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(IndexWatch.class);
    private static final Duration TICK = Duration.ofMillis(500);
    private static final int TICKS_PER_HISTORY_CHECK = 10;

    private final Engine engine;
    private final HeldIndexes held;

    IndexWatch(Engine engine) {
        this.engine = engine;
        this.held = engine.heldIndexes();
    }

    @Override
    public void run() {
        Set<String> unavailable = new HashSet<>();
        for (long tick = 0; ; tick++) {
            if (tick % TICKS_PER_HISTORY_CHECK == 0) {
                checkHistories(unavailable, tick == 0);
            }
            engine.retrier().sleep(TICK);
            List<ManagedIndex> indexes = engine.schema().latest().indexes();
            held.releaseAllBut(indexes.stream().map(ManagedIndex::id).collect(Collectors.toSet()));
            indexes.forEach(index -> judge(index, indexes));
        }
    }

    /** The first check also connects while the consumers join their group, and tells of a problem before there is work. */
    private void checkHistories(Set<String> unavailable, boolean first) {
        Set<String> before = Set.copyOf(unavailable);
        unavailable.clear();
        for (ManagedIndex index : engine.retrier().get(engine.schema()::read).indexes()) {
            try {
                if (!held.contains(index.id())) {
                    engine.checkHistory(index);
                }
            } catch (IndexMissingException e) {
                if (first) {
                    LOG.warn("The index {} cannot be written, because {}", index.name(), e.getMessage());
                }
            } catch (OutageException e) {
                unavailable.add(e.server());
                engine.retrier().report(e);
            }
        }
        Sets.difference(before, unavailable).forEach(engine.retrier()::recovered);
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
            engine.probe(index);
            return Optional.empty();
        } catch (IndexMissingException | OutageException e) {
            return Optional.of("the index " + index.name() + " takes no writes (" + e.getMessage() + ")");
        }
    }
}
