package org.janusgraph.cdc.testkit.simulation;

import com.google.common.collect.Multimaps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.janusgraph.cdc.patch.core.Marker;
import org.janusgraph.diskstorage.Backend;

/** Plays recorded commits into the storage, the event log and the index, with the delays of a real cluster. */
final class Writers {
    private static final Duration PROMPT = Duration.ofSeconds(1);

    /** Whether events get lost with no trace. */
    boolean losingEvents;

    int updatesInFlight;
    private final Scheduler scheduler;
    private final Cells cells;
    private final EventLog log;
    private final SearchServer search;

    Writers(Scheduler scheduler, Cells cells, EventLog log, SearchServer search) {
        this.scheduler = scheduler;
        this.cells = cells;
        this.log = log;
        this.search = search;
    }

    /** Plays its first few commits. */
    void play(History.Part part, int commits, Runnable afterwards) {
        part.idClaims().forEach(cells::apply);
        play(part.commits().subList(0, Math.min(commits, part.commits().size())), afterwards);
    }

    /** One after another, each once the last has returned. */
    private void play(List<History.Commit> commits, Runnable afterwards) {
        if (commits.isEmpty()) {
            afterwards.run();
            return;
        }
        History.Commit commit = commits.get(0);
        long startNanos = scheduler.nanos();
        List<List<Cells.Write>> rows = new ArrayList<>(Multimaps.asMap(
                        Multimaps.index(commit.cells(), write -> List.of(write.table(), write.row())))
                .values());
        Collections.shuffle(rows, scheduler.random);
        store(rows, () -> {
            scheduler.note("commit of " + commit.cells().size() + " cells");
            updateIndex(commit, startNanos);
            scheduler.after(
                    scheduler.upTo(scheduler.oneIn(10) ? 1_500 : 100),
                    () -> play(commits.subList(1, commits.size()), afterwards));
        });
    }

    /** A row at a time. One replica's events can come before a quorum has the write, and another's then follow. */
    private void store(List<List<Cells.Write>> rows, Runnable afterwards) {
        if (rows.isEmpty()) {
            afterwards.run();
            return;
        }
        boolean lagging = scheduler.oneIn(15);
        if (lagging) {
            capture(rows.get(0));
        }
        scheduler.after(scheduler.upTo(lagging ? 500 : 10), () -> {
            rows.get(0).forEach(cells::apply);
            capture(rows.get(0));
            store(rows.subList(1, rows.size()), afterwards);
        });
    }

    private void capture(List<Cells.Write> writes) {
        if (!losingEvents) {
            writes.stream()
                    .filter(write -> write.table().equals(Backend.EDGESTORE_NAME))
                    .forEach(log::append);
        }
    }

    /** In dual mode. The write can fail, and if it is slow, the writer leaves its markers again, as the patches do. */
    private void updateIndex(History.Commit commit, long startNanos) {
        if (commit.indexUpdates().isEmpty() || scheduler.oneIn(8)) {
            return;
        }
        updatesInFlight++;
        scheduler.after(scheduler.upTo(scheduler.oneIn(6) ? 3_000 : 700), () -> {
            updatesInFlight--;
            commit.indexUpdates().forEach(update -> search.store(update.store()).update(update));
            scheduler.note("a commit's own write lands");
            if (scheduler.nanos() - startNanos >= PROMPT.toNanos()) {
                capture(commit.cells().stream()
                        .filter(write -> Marker.isMarker(write.column()))
                        .map(write -> new Cells.Write(
                                write.table(),
                                write.row(),
                                Marker.parse(write.column()).delayedBy(0).toColumn(),
                                null))
                        .toList());
            }
        });
    }
}
