package org.janusgraph.cdc.internal.wiring;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.janusgraph.cdc.internal.change.ChangeClassifier;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.engine.Engine;
import org.janusgraph.cdc.internal.engine.HeldIndexes;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.index.IndexHistory;
import org.janusgraph.cdc.internal.index.Indexes;
import org.janusgraph.cdc.internal.read.ElementReader;
import org.janusgraph.cdc.internal.read.Elements;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.scan.Comparisons;
import org.janusgraph.cdc.internal.scan.IndexEnabler;
import org.janusgraph.cdc.internal.scan.IndexRegistration;
import org.janusgraph.cdc.internal.scan.IndexSelection;
import org.janusgraph.cdc.internal.scan.Scans;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;
import org.janusgraph.cdc.internal.source.RecordDecoder;
import org.janusgraph.cdc.internal.worker.DeadLetterReplay;

/** The engine with all that it needs, and the scans on top of it. Closing it abandons its work, and leaves the graph open. */
public final class Indexing implements AutoCloseable {
    public final Retrier retrier;
    public final SchemaWatcher schema;
    public final Indexes indexes;
    public final Engine engine;
    public final IndexRegistration registration;
    final HeldIndexes held = new HeldIndexes();
    final Elements elements;
    final IndexSelection selection;

    private final GraphConnection connection;
    private final List<Comparisons> opened = new ArrayList<>();

    private Indexing(GraphConnection connection, Retrier retrier, boolean onlyManaged) {
        this.connection = connection;
        this.retrier = retrier;
        Environment environment = connection.environment;
        StoredGraph graph = connection.graph;
        schema =
                new SchemaWatcher(graph, () -> connection.stored.state(onlyManaged), connection.indexBackEnds::placeOf);
        indexes = new Indexes(connection.indexBackEnds, new IndexHistory(connection.stored, connection.notes));
        ElementReader reader = new ElementReader(graph, schema.types());
        elements = new Elements(environment, retrier, graph, schema, reader);
        engine = new Engine(environment, retrier, schema, reader, indexes, held);
        selection = new IndexSelection(retrier, graph.name(), connection.stored, schema, elements, indexes);
        registration = new IndexRegistration(environment, retrier, graph, connection.stored, schema, connection.editor);
    }

    /** For the indexes that are under CDC. */
    public static Indexing ofManagedIndexes(GraphConnection connection, Retrier retrier) {
        return new Indexing(connection, retrier, true);
    }

    public static Indexing ofAllIndexes(GraphConnection connection, Retrier retrier) {
        return new Indexing(connection, retrier, false);
    }

    /** @param repaired sees what the engine made of each batch of drifted documents */
    public Scans newScans(Consumer<ApplyResult> repaired) {
        Environment environment = connection.environment;
        Comparisons comparisons = new Comparisons(environment, retrier, connection.graph, elements, engine, repaired);
        opened.add(comparisons);
        IndexEnabler enabler =
                new IndexEnabler(environment, retrier, connection.stored, schema, connection.editor, registration);
        return new Scans(
                environment,
                retrier,
                connection.graph.name(),
                connection.stored,
                indexes,
                selection,
                comparisons,
                registration,
                enabler);
    }

    public ChangeClassifier newClassifier() {
        return new ChangeClassifier(connection.graph.ids(), schema.types());
    }

    public DeadLetterReplay newReplay(RecordDecoder decoder, DeadLetters deadLetters) {
        return new DeadLetterReplay(retrier, connection.graph.ids(), schema, engine, decoder, deadLetters);
    }

    @Override
    public void close() {
        retrier.stop();
        opened.forEach(Comparisons::close);
        engine.close();
        indexes.close();
    }
}
