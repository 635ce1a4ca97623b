package org.janusgraph.cdc.internal.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.internal.graph.ManagementLog;
import org.janusgraph.cdc.internal.graph.SchemaEditor;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.janusgraph.core.schema.SchemaAction;
import org.janusgraph.core.schema.SchemaStatus;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** The step from INSTALLED to REGISTERED, after which every instance writes to an index. */
public final class IndexRegistration {
    /** An instance gives its open transactions this long to end, and otherwise never answers. */
    private static final Duration TRANSACTION_WAIT = Duration.ofSeconds(60);

    private static final Duration POLL = Duration.ofMillis(250);

    private final Environment environment;
    private final Retrier retrier;
    private final StoredGraph graph;
    private final StoredSettings stored;
    private final SchemaWatcher schema;
    private final SchemaEditor editor;

    public IndexRegistration(
            Environment environment,
            Retrier retrier,
            StoredGraph graph,
            StoredSettings stored,
            SchemaWatcher schema,
            SchemaEditor editor) {
        this.environment = environment;
        this.retrier = retrier;
        this.graph = graph;
        this.stored = stored;
        this.schema = schema;
        this.editor = editor;
    }

    /** Long enough for a message to reach every instance, and their answers to come back. */
    Duration roundTrip() {
        return graph.settings()
                .get(GraphDatabaseConfiguration.LOG_READ_INTERVAL, GraphDatabaseConfiguration.MANAGEMENT_LOG)
                .multipliedBy(2)
                .plusSeconds(5);
    }

    /** For an index that is INSTALLED: what it waits for, and what to do. */
    public String whyWaiting(ManagedIndex index) {
        Set<String> silent = new ManagementLog(environment, graph, stored)
                .latestAbout(index.id())
                .map(ManagementLog.Announcement::unansweredBy)
                .orElse(Set.of());
        return silent.isEmpty()
                ? "INSTALLED, and no open instance holds it up. Run backfill"
                : "INSTALLED, and waits for the instance " + silent
                        + ". End its open transactions, or if it is dead, run mgmt.forceCloseInstance(id). Then run backfill";
    }

    /** Returns when none of them is INSTALLED, or when waiting is seen to be in vain. */
    void await(List<ManagedIndex> indexes, ScanOptions options) {
        List<ManagedIndex> waiting = stillInstalled(indexes);
        if (waiting.isEmpty()) {
            return;
        }
        options.progress().accept("Waiting for " + waiting + " to be REGISTERED");
        Duration roundTrip = roundTrip();
        Stopwatch waited = environment.stopwatch();
        for (ManagedIndex index : waiting) {
            announcementOf(index).filter(found -> retrier.get(found::isAwaited)).ifPresent(found -> {
                // With all the answers in, the announcer may be about to act, however old its announcement is.
                Duration used = retrier.get(found::unansweredBy).isEmpty()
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
        if (options.shard() > 1) {
            waitFor(abandoned, roundTrip.multipliedBy(2));
            return;
        }
        editor.manage(
                mgmt -> abandoned.forEach(index -> requireNonNull(
                        mgmt.updateIndex(mgmt.getGraphIndex(index.name()), SchemaAction.REGISTER_INDEX))),
                () -> waitFor(abandoned, roundTrip));
    }

    /** Whether its announcement will never take effect, while a new one might. */
    private boolean isAbandoned(ManagedIndex index) {
        return announcementOf(index)
                .map(found -> retrier.get(() -> !found.isAwaited()
                        || found.unansweredBy().isEmpty()
                        || found.age().compareTo(TRANSACTION_WAIT.plus(roundTrip())) > 0))
                .orElse(true);
    }

    private Optional<ManagementLog.Announcement> announcementOf(ManagedIndex index) {
        return retrier.get(() -> new ManagementLog(environment, graph, stored)).latestAbout(index.id());
    }

    private void waitFor(List<ManagedIndex> indexes, Duration time) {
        for (Stopwatch waited = environment.stopwatch(); waited.elapsed().compareTo(time) < 0; ) {
            boolean done = stillInstalled(indexes).isEmpty();
            // Once more when it is done, since a change of status takes several writes.
            retrier.sleep(POLL);
            if (done) {
                return;
            }
        }
    }

    private List<ManagedIndex> stillInstalled(List<ManagedIndex> indexes) {
        return retrier.get(schema::read).indexes().stream()
                .filter(now -> now.statuses().contains(SchemaStatus.INSTALLED)
                        && indexes.stream().anyMatch(index -> index.id() == now.id()))
                .collect(Collectors.toList());
    }
}
