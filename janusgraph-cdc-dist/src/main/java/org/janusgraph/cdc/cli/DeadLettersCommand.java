package org.janusgraph.cdc.cli;

import java.nio.file.Path;
import java.util.List;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.settings.PropertiesFile;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.inspect.WorkerSetup;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.deadletter.DeadLetters;
import org.janusgraph.cdc.internal.deadletter.DeadLetters.Problem;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.SystemEnvironment;
import org.janusgraph.cdc.internal.wiring.GraphConnection;
import org.janusgraph.cdc.internal.wiring.Graphs;
import org.janusgraph.cdc.internal.wiring.Indexing;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "dead-letters",
        description = "Lists the documents and records that could not be indexed. Exits with 1 if any remain.")
final class DeadLettersCommand extends WorkerFile {

    @Option(
            names = "--replay",
            description = "Try each again from the graph's current state, and resolve those that go through.")
    private boolean replay;

    @Option(
            names = "--discard-unreadable",
            description = "Resolve the letters about records that cannot be read, for good.")
    private boolean discardUnreadable;

    @Option(names = "--json", description = "Print one JSON object per letter.")
    private boolean json;

    @Option(names = "--show-values", description = "Give whole reasons and records, which can quote property values.")
    private boolean showValues;

    @Override
    public Integer call() {
        WorkerSetup configuration = WorkerSetup.load(properties);
        try (DeadLetters topic = configuration.openDeadLetters()) {
            List<Problem> found = topic.read();
            List<Problem> left = replay && !found.isEmpty() ? replay(configuration, topic, found) : found;
            if (discardUnreadable) {
                topic.resolve(left.stream()
                        .filter(problem -> problem.letter().index() == null)
                        .toList());
                left = left.stream()
                        .filter(problem -> problem.letter().index() != null)
                        .toList();
            }
            left.stream()
                    .map(problem ->
                            showValues ? problem.letter() : problem.letter().withoutValues())
                    .forEach(letter -> System.out.println(json ? letter.toJson() : describe(letter)));
            if (!json) {
                String resolved = replay || discardUnreadable ? found.size() - left.size() + " resolved, " : "";
                System.out.println(resolved + left.size() + (left.size() == 1 ? " dead letter" : " dead letters")
                        + " in " + configuration.settings().deadLetterTopic());
            }
            return left.isEmpty() ? JanusGraphCdc.FINE : JanusGraphCdc.FOUND_PROBLEM;
        }
    }

    /** After a repair. The workers do the same within seconds, so it is no failure if Kafka cannot be asked. */
    static void resolveWritten(Path properties) {
        if (!PropertiesFile.read(properties).containsKey(WorkerSettings.BOOTSTRAP_SERVERS.key())) {
            return;
        }
        try {
            WorkerSetup configuration = WorkerSetup.load(properties);
            try (DeadLetters topic = configuration.openDeadLetters()) {
                List<Problem> found = topic.refusedDocuments();
                if (!found.isEmpty()) {
                    System.err.println(
                            found.size() - replay(configuration, topic, found).size() + " of " + found.size()
                                    + " dead letters resolved");
                }
            }
        } catch (OutageException | UnusableIndexException | CdcConfigurationException e) {
            System.err.println("The dead letters are left to the workers: " + e.getMessage());
        }
    }

    private static List<Problem> replay(WorkerSetup configuration, DeadLetters topic, List<Problem> problems) {
        try (GraphConnection graph = Graphs.open(configuration.graphConfig());
                Indexing indexing = Indexing.ofManagedIndexes(graph, Retrier.forCommand(SystemEnvironment.INSTANCE))) {
            graph.requireSharableIndexes();
            return indexing.newReplay(configuration.decoder(), topic).replay(problems);
        }
    }

    private static String describe(DeadLetter letter) {
        String subject = letter.index() == null
                ? "record " + letter.subject()
                : "element " + letter.subject() + " in index " + letter.index();
        return letter.time() + "  " + subject + "\n    " + JanusGraphCdc.printable(letter.reason());
    }
}
