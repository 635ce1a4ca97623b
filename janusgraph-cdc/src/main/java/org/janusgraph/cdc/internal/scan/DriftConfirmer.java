package org.janusgraph.cdc.internal.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.jspecify.annotations.Nullable;

/** Looks again at each difference in one index, reports the ones that lasted and, in a repair, sees them mended. */
final class DriftConfirmer {
    /** One can lose to a commit's own write. A second that changes nothing either will never work. */
    private static final int MAX_WRITES = 2;

    private final Retrier retrier;

    private final DocumentChecker checker;
    private final DocumentOwnership ownership;
    private final Executor later;
    private final @Nullable Function<ChangeSet, ApplyResult> repair;

    /** @param repair null to change nothing */
    DriftConfirmer(
            Retrier retrier,
            DocumentChecker checker,
            DocumentOwnership ownership,
            Executor later,
            @Nullable Function<ChangeSet, ApplyResult> repair) {
        this.retrier = retrier;

        this.checker = checker;
        this.ownership = ownership;
        this.later = later;
        this.repair = repair;
    }

    CompletableFuture<?> take(List<Difference> differences, Tally tally) {
        if (repair != null) {
            // So that what one document shows of another graph protects those that are waiting too.
            ownership.objections(differences.stream()
                    .filter(difference -> difference.kind == Report.Count.ORPHANED)
                    .collect(Collectors.toList()));
        }
        return take(differences, tally, 0);
    }

    private CompletableFuture<?> take(List<Difference> differences, Tally tally, int writes) {
        return differences.isEmpty()
                ? CompletableFuture.completedFuture(true)
                : CompletableFuture.supplyAsync(() -> confirm(differences, tally, writes), later)
                        .thenCompose(unsure -> take(unsure, tally, writes + 1));
    }

    /** Returns those that were written, and are not known to be right. */
    private List<Difference> confirm(List<Difference> differences, Tally tally, int writes) {
        retrier.checkRunning();
        Map<Element, Difference> before = new HashMap<>();
        differences.forEach(difference -> before.put(difference.change.element(), difference));
        List<Difference> differing = look(differences, tally);
        for (Difference now : differing) {
            if (now.confirms(requireNonNull(before.get(now.change.element())))) {
                String fields = String.join(", ", now.fields.keySet());
                if (writes == 0) {
                    tally.add(now.index.name(), now.kind, now.change.element(), fields);
                } else if (writes == MAX_WRITES) {
                    tally.add(
                            now.index.name(),
                            Report.Count.FAILED,
                            now.change.element(),
                            "still " + now.kind.label() + " after it was written, in " + fields);
                }
            }
        }
        // That includes busy ones, whose drift may never look the same twice.
        return repair == null || writes == MAX_WRITES ? List.of() : write(differing, tally, writes == 0, repair);
    }

    private List<Difference> look(List<Difference> differences, Tally tally) {
        Map<Boolean, List<Difference>> admitted = differences.stream()
                .collect(Collectors.partitioningBy(difference -> checker.admits(difference.change.element())));
        List<Difference> differing = new ArrayList<>(admitted.getOrDefault(false, List.of()));
        differing.addAll(checker.look(
                Lists.transform(admitted.getOrDefault(true, List.of()), difference -> difference.change), tally));
        return differing;
    }

    private List<Difference> write(
            List<Difference> differing, Tally tally, boolean first, Function<ChangeSet, ApplyResult> writer) {
        String index = checker.index.name();
        Map<String, String> objections = ownership.objections(differing);
        Map<Element, Difference> written = new HashMap<>();
        List<String> misplaced = new ArrayList<>();
        ChangeSet changes = new ChangeSet();
        for (Difference difference : differing) {
            Element element = difference.change.element();
            String objection = objections.get(element.documentId());
            if (objection != null) {
                tally.add(index, Report.Count.FAILED, element, objection);
            } else if (checker.admits(element)) {
                written.put(element, difference);
                changes.add(difference.change);
            } else {
                misplaced.add(element.documentId());
            }
        }
        if (!misplaced.isEmpty()) {
            retrier.run(() -> checker.reader.admin().deleteUnfenced(misplaced));
            tally.add(index, Report.Count.WRITTEN, misplaced.size());
        }
        if (written.isEmpty()) {
            return List.of();
        }
        ApplyResult outcome = writer.apply(changes);
        ReportingSink.record(
                outcome,
                Map.of(
                        checker.index,
                        first ? (long) written.size() : outcome.refusals().size()),
                tally);

        outcome.refusals().forEach(refusal -> written.remove(refusal.element()));
        // With CDC off, no worker follows up on a commit whose own write crosses ours, so only a later look will do.
        if (checker.managed) {
            written.keySet()
                    .retainAll(look(List.copyOf(written.values()), tally).stream()
                            .map(difference -> difference.change.element())
                            .collect(Collectors.toSet()));
        }
        return List.copyOf(written.values());
    }
}
