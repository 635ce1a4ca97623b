package org.janusgraph.cdc.internal.worker;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.ChangeClassifier;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.engine.Engine;
import org.janusgraph.cdc.internal.engine.RefusedDocument;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.IndexCatalog;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.janusgraph.cdc.internal.source.RecordDecoder;

/** Hands dead letters to the engine again, and resolves those that go through. */
public final class DeadLetterReplay {
    private final Retrier retrier;
    private final GraphIds ids;
    private final SchemaWatcher schema;
    private final Engine engine;

    private final RecordDecoder decoder;
    private final DeadLetters deadLetters;

    public DeadLetterReplay(
            Retrier retrier,
            GraphIds ids,
            SchemaWatcher schema,
            Engine engine,
            RecordDecoder decoder,
            DeadLetters deadLetters) {
        this.retrier = retrier;
        this.ids = ids;
        this.schema = schema;
        this.engine = engine;

        this.decoder = decoder;
        this.deadLetters = deadLetters;
    }

    /** Returns the problems that remain. */
    public List<DeadLetters.Problem> replay(List<DeadLetters.Problem> problems) {
        IndexCatalog catalog = retrier.get(schema::read);
        ListMultimap<DeadLetters.Problem, Element> elements = ArrayListMultimap.create();
        Set<DeadLetters.Problem> unreadable = new HashSet<>();
        for (DeadLetters.Problem problem : problems) {
            try {
                elements.putAll(problem, elementsOf(problem.letter(), catalog));
            } catch (UnreadableException e) {
                unreadable.add(problem);
            }
        }
        ApplyResult outcome = engine.apply(ChangeSet.of(elements.values()));
        outcome.requireIndexes();
        ListMultimap<Element, RefusedDocument> refusals = Multimaps.index(outcome.refusals(), RefusedDocument::element);
        Set<String> indexNames =
                catalog.indexes().stream().map(ManagedIndex::name).collect(Collectors.toSet());
        Map<Boolean, List<DeadLetters.Problem>> remains = problems.stream()
                .collect(Collectors.partitioningBy(problem -> {
                    // An index that has been renamed since could be any of them.
                    String index = problem.letter().index();
                    return unreadable.contains(problem)
                            || elements.get(problem).stream()
                                    .flatMap(element -> refusals.get(element).stream())
                                    .anyMatch(refusal -> refusal.index().equals(index) || !indexNames.contains(index));
                }));
        List<DeadLetters.Problem> solved = remains.getOrDefault(false, List.of());
        retrier.run(() -> deadLetters.resolve(solved));
        reopenIfRefused(Iterables.concat(Lists.transform(solved, elements::get)));
        return remains.getOrDefault(true, List.of());
    }

    /** An element may have been refused anew just before its letter was erased. */
    void reopenIfRefused(Iterable<Element> resolved) {
        ApplyResult again = engine.apply(ChangeSet.of(resolved));
        retrier.run(() -> deadLetters.publishRefusals(again));
    }

    private List<Element> elementsOf(DeadLetter letter, IndexCatalog catalog) {
        String documentId = letter.documentId();
        if (documentId != null) {
            return List.of(Element.ofDocument(ids, documentId));
        }
        CellEvent event = UnreadableException.whileParsing(
                "record", () -> decoder.decode(letter.recordPart("key"), letter.recordPart("value")));
        PendingWork work = new PendingWork(0);
        if (event != null) {
            new ChangeClassifier(ids, schema.types()).classify(event, catalog, work.sink(work.startNanos, Instant.MAX));
        }
        work.delayed.moveDue(Long.MAX_VALUE, work.changes);
        return Lists.transform(work.changes.inRowOrder(), Change::element);
    }
}
