package org.janusgraph.cdc.worker;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.apply.Refusal;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.ChangeClassifier;
import org.janusgraph.cdc.change.ChangeSet;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.deadletter.DeadLetter;
import org.janusgraph.cdc.deadletter.DeadLetterTopic;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.decode.RecordDecoder;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.janusgraph.cdc.schema.ManagedIndex;

/** Hands dead letters to the engine again, and resolves those that go through. */
public final class DeadLetterReplay {
    private final Engine engine;
    private final RecordDecoder decoder;
    private final DeadLetterTopic topic;

    public DeadLetterReplay(Engine engine, RecordDecoder decoder, DeadLetterTopic topic) {
        this.engine = engine;
        this.decoder = decoder;
        this.topic = topic;
    }

    /** Returns the problems that remain. */
    public List<DeadLetterTopic.Problem> replay(List<DeadLetterTopic.Problem> problems) {
        IndexCatalog catalog = engine.retrier().get(engine.schema()::read);
        ListMultimap<DeadLetterTopic.Problem, Element> elements = ArrayListMultimap.create();
        Set<DeadLetterTopic.Problem> unreadable = new HashSet<>();
        for (DeadLetterTopic.Problem problem : problems) {
            try {
                elements.putAll(problem, elementsOf(problem.letter(), catalog));
            } catch (UnreadableException e) {
                unreadable.add(problem);
            }
        }
        Outcome outcome = engine.apply(ChangeSet.of(elements.values()));
        outcome.requireIndexes();
        ListMultimap<Element, Refusal> refusals = Multimaps.index(outcome.refusals(), Refusal::element);
        Set<String> indexNames =
                catalog.indexes().stream().map(ManagedIndex::name).collect(Collectors.toSet());
        Map<Boolean, List<DeadLetterTopic.Problem>> remains = problems.stream()
                .collect(Collectors.partitioningBy(problem -> {
                    // An index that has been renamed since could be any of them.
                    String index = problem.letter().index();
                    return unreadable.contains(problem)
                            || elements.get(problem).stream()
                                    .flatMap(element -> refusals.get(element).stream())
                                    .anyMatch(refusal -> refusal.index().equals(index) || !indexNames.contains(index));
                }));
        List<DeadLetterTopic.Problem> solved = remains.getOrDefault(false, List.of());
        engine.retrier().run(() -> topic.resolve(solved));
        reopenIfRefused(Iterables.concat(Lists.transform(solved, elements::get)));
        return remains.getOrDefault(true, List.of());
    }

    /** An element may have been refused anew just before its letter was erased. */
    void reopenIfRefused(Iterable<Element> resolved) {
        Outcome again = engine.apply(ChangeSet.of(resolved));
        engine.retrier().run(() -> topic.publish(Lists.transform(again.refusals(), DeadLetter::of)));
    }

    private List<Element> elementsOf(DeadLetter letter, IndexCatalog catalog) {
        String documentId = letter.documentId();
        if (documentId != null) {
            return List.of(Element.ofDocument(engine.graph().ids(), documentId));
        }
        CellEvent event = UnreadableException.whileParsing(
                "record", () -> decoder.decode(letter.recordPart("key"), letter.recordPart("value")));
        Batch batch = new Batch();
        if (event != null) {
            new ChangeClassifier(engine.graph().ids(), engine.schema().types())
                    .classify(event, catalog, batch.sink(batch.startNanos));
        }
        batch.delayed.moveDue(Long.MAX_VALUE, batch.changes);
        return Lists.transform(batch.changes.inRowOrder(), Change::element);
    }
}
