package org.janusgraph.cdc.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.change.ChangeSet;
import org.janusgraph.cdc.change.Element;
import org.jspecify.annotations.Nullable;

/** Looks again at each difference in one index, reports the ones that lasted and, in a repair, sees them mended. */
final class SecondLook {
    /** One can lose to a commit's own write. A second that changes nothing either will never work. */
    private static final int MAX_WRITES = 2;

    private final Engine engine;
    private final Inspector inspector;
    private final Ownership ownership;
    private final Executor later;
    private final @Nullable Consumer<Outcome> repaired;

    /** @param repaired null to change nothing */
    SecondLook(
            Engine engine,
            Inspector inspector,
            Ownership ownership,
            Executor later,
            @Nullable Consumer<Outcome> repaired) {
        this.engine = engine;
        this.inspector = inspector;
        this.ownership = ownership;
        this.later = later;
        this.repaired = repaired;
    }

    CompletableFuture<?> take(List<Suspect> suspects, Report report) {
        if (repaired != null) {
            // So that what one document shows of another graph protects those that are waiting too.
            ownership.objections(suspects.stream()
                    .filter(suspect -> suspect.kind == Report.Count.ORPHANED)
                    .collect(Collectors.toList()));
        }
        return take(suspects, report, 0);
    }

    private CompletableFuture<?> take(List<Suspect> suspects, Report report, int writes) {
        return suspects.isEmpty()
                ? CompletableFuture.completedFuture(true)
                : CompletableFuture.supplyAsync(() -> confirm(suspects, report, writes), later)
                        .thenCompose(unsure -> take(unsure, report, writes + 1));
    }

    /** Returns those that were written, and are not known to be right. */
    private List<Suspect> confirm(List<Suspect> suspects, Report report, int writes) {
        engine.retrier().checkRunning();
        Map<Element, Suspect> before = new HashMap<>();
        suspects.forEach(suspect -> before.put(suspect.change.element(), suspect));
        List<Suspect> differing = look(suspects, report);
        for (Suspect now : differing) {
            if (now.confirms(requireNonNull(before.get(now.change.element())))) {
                String fields = String.join(", ", now.fields.keySet());
                if (writes == 0) {
                    report.add(now.index.name(), now.kind, now.change.element(), fields);
                } else if (writes == MAX_WRITES) {
                    report.add(
                            now.index.name(),
                            Report.Count.FAILED,
                            now.change.element(),
                            "still " + now.kind.label() + " after it was written, in " + fields);
                }
            }
        }
        // That includes busy ones, whose drift may never look the same twice.
        return repaired == null || writes == MAX_WRITES ? List.of() : write(differing, report, writes == 0, repaired);
    }

    private List<Suspect> look(List<Suspect> suspects, Report report) {
        Map<Boolean, List<Suspect>> admitted = suspects.stream()
                .collect(Collectors.partitioningBy(suspect -> inspector.admits(suspect.change.element())));
        List<Suspect> differing = new ArrayList<>(admitted.getOrDefault(false, List.of()));
        differing.addAll(inspector.look(
                Lists.transform(admitted.getOrDefault(true, List.of()), suspect -> suspect.change), report));
        return differing;
    }

    private List<Suspect> write(List<Suspect> differing, Report report, boolean first, Consumer<Outcome> outcomes) {
        String index = inspector.index.name();
        Map<String, String> objections = ownership.objections(differing);
        Map<Element, Suspect> written = new HashMap<>();
        List<String> misplaced = new ArrayList<>();
        ChangeSet changes = new ChangeSet();
        for (Suspect suspect : differing) {
            Element element = suspect.change.element();
            String objection = objections.get(element.documentId());
            if (objection != null) {
                report.add(index, Report.Count.FAILED, element, objection);
            } else if (inspector.admits(element)) {
                written.put(element, suspect);
                changes.add(suspect.change);
            } else {
                misplaced.add(element.documentId());
            }
        }
        if (!misplaced.isEmpty()) {
            engine.retrier().run(() -> inspector.view.deleteUnfenced(misplaced));
            report.add(index, Report.Count.WRITTEN, misplaced.size());
        }
        if (written.isEmpty()) {
            return List.of();
        }
        Outcome outcome = engine.apply(changes);
        Findings.record(
                outcome,
                Map.of(
                        inspector.index,
                        first ? (long) written.size() : outcome.refusals().size()),
                report);
        outcomes.accept(outcome);
        outcome.refusals().forEach(refusal -> written.remove(refusal.element()));
        // With CDC off, no worker follows up on a commit whose own write crosses ours, so only a later look will do.
        if (inspector.managed) {
            written.keySet()
                    .retainAll(look(List.copyOf(written.values()), report).stream()
                            .map(suspect -> suspect.change.element())
                            .collect(Collectors.toSet()));
        }
        return List.copyOf(written.values());
    }
}
