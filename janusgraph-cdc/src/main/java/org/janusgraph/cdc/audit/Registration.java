package org.janusgraph.cdc.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.graph.ManagementLog;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.janusgraph.core.schema.SchemaAction;
import org.janusgraph.core.schema.SchemaStatus;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** The step from INSTALLED to REGISTERED, after which every instance writes to an index. */
public final class Registration {
    /** An instance gives its open transactions this long to end, and otherwise never answers. */
    private static final Duration TRANSACTION_WAIT = Duration.ofSeconds(60);

    private static final Duration POLL = Duration.ofMillis(250);

    private final Engine engine;
    private final ScanOptions options;

    Registration(Engine engine, ScanOptions options) {
        this.engine = engine;
        this.options = options;
    }

    /** Long enough for a message to reach every instance, and their answers to come back. */
    static Duration roundTrip(GraphConnection graph) {
        return graph.settings()
                .get(GraphDatabaseConfiguration.LOG_READ_INTERVAL, GraphDatabaseConfiguration.MANAGEMENT_LOG)
                .multipliedBy(2)
                .plusSeconds(5);
    }

    /** For an index that is INSTALLED: what it waits for, and what to do. */
    public static String whyWaiting(GraphConnection graph, ManagedIndex index) {
        Set<String> silent = new ManagementLog(graph)
                .latestAbout(index.id())
                .map(ManagementLog.Announcement::unansweredBy)
                .orElse(Set.of());
        return silent.isEmpty()
                ? "INSTALLED, and no open instance holds it up. Run backfill"
                : "INSTALLED, and waits for the instance " + silent
                        + ". End its open transactions, or if it is dead, run mgmt.forceCloseInstance(id). Then run backfill";
    }

    /** Returns when none of them is INSTALLED, or when waiting is seen to be in vain. */
    void await(List<ManagedIndex> indexes) {
        List<ManagedIndex> waiting = stillInstalled(indexes);
        if (waiting.isEmpty()) {
            return;
        }
        options.progress.accept("Waiting for " + waiting + " to be REGISTERED");
        Duration roundTrip = roundTrip(engine.graph());
        Stopwatch waited = Stopwatch.createStarted();
        for (ManagedIndex index : waiting) {
            announcementOf(index)
                    .filter(found -> engine.retrier().get(found::isAwaited))
                    .ifPresent(found -> {
                        // With all the answers in, the announcer may be about to act, however old its announcement is.
                        Duration used =
                                engine.retrier().get(found::unansweredBy).isEmpty()
                                        ? waited.elapsed()
                                        : Comparators.max(found.age(), waited.elapsed());
                        waitFor(List.of(index), roundTrip.minus(used));
                    });
        }
        List<ManagedIndex> abandoned =
                stillInstalled(waiting).stream().filter(this::isAbandoned).collect(Collectors.toList());
        if (abandoned.isEmpty()) {
            return;
        }
        // Two announcers would both change the status, and the later one could undo an ENABLE.
        if (options.shard > 1) {
            waitFor(abandoned, roundTrip.multipliedBy(2));
            return;
        }
        engine.graph()
                .manage(
                        mgmt -> abandoned.forEach(index -> requireNonNull(
                                mgmt.updateIndex(mgmt.getGraphIndex(index.name()), SchemaAction.REGISTER_INDEX))),
                        () -> waitFor(abandoned, roundTrip));
    }

    /** Whether its announcement will never take effect, while a new one might. */
    private boolean isAbandoned(ManagedIndex index) {
        return announcementOf(index)
                .map(found -> engine.retrier()
                        .get(() -> !found.isAwaited()
                                || found.unansweredBy().isEmpty()
                                || found.age().compareTo(TRANSACTION_WAIT.plus(roundTrip(engine.graph()))) > 0))
                .orElse(true);
    }

    private Optional<ManagementLog.Announcement> announcementOf(ManagedIndex index) {
        return engine.retrier().get(() -> new ManagementLog(engine.graph())).latestAbout(index.id());
    }

    private void waitFor(List<ManagedIndex> indexes, Duration time) {
        for (Stopwatch waited = Stopwatch.createStarted(); waited.elapsed().compareTo(time) < 0; ) {
            boolean done = stillInstalled(indexes).isEmpty();
            // Once more when it is done, since a change of status takes several writes.
            engine.retrier().sleep(POLL);
            if (done) {
                return;
            }
        }
    }

    private List<ManagedIndex> stillInstalled(List<ManagedIndex> indexes) {
        return engine.retrier().get(engine.schema()::read).indexes().stream()
                .filter(now -> now.statuses().contains(SchemaStatus.INSTALLED)
                        && indexes.stream().anyMatch(index -> index.id() == now.id()))
                .collect(Collectors.toList());
    }
}
