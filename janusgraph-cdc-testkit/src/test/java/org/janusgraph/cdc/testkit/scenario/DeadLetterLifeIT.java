package org.janusgraph.cdc.testkit.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcIndexUpdateWorker;
import org.janusgraph.cdc.MixedIndexRepair;
import org.janusgraph.cdc.audit.ScanOptions;
import org.janusgraph.cdc.inspect.WorkerSetup;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A refused document has one letter, which goes when the document is written. */
class DeadLetterLifeIT extends Scenario {
    private static final String TOO_LONG = "x".repeat(40_000);

    private String letterTopic() {
        return WorkerSetup.load(workerProperties(Map.of(), Map.of())).settings().deadLetterTopic();
    }

    private List<String> subjects() {
        return deadLetters().stream().map(DeadLetter::subject).toList();
    }

    @Test
    @Tag("slow")
    void sweepAddsNoLetterAndTheStreamResolvesThemAfterARestart() {
        openWithSchema(Mode.CDC_ONLY);
        Object shortened = addVertex("name", TOO_LONG);
        Object removed = addVertex("name", TOO_LONG);
        Object kept = addVertex("name", TOO_LONG);
        ChildJvm first = startDaemon(Map.of(), Map.of("cdc.sweep.rate", "1000", "cdc.sweep.pause-ms", "100"));
        eventually(() -> assertThat(first.output()).containsPattern("(?s)(Swept.*3 failed.*){2}"));
        first.terminate();
        first.awaitExit(PATIENCE);
        assertThat(new RawTopic(fixture)
                        .read(letterTopic()).stream()
                                .map(record -> new String(record.key(), UTF_8))
                                .distinct())
                .hasSize(3);

        change(shortened, vertex -> vertex.property("name", "short"));
        embedWorker();
        eventually(() -> assertThat(subjects()).containsExactlyInAnyOrder(removed.toString(), kept.toString()));
        change(removed, Vertex::remove);
        eventually(() -> assertThat(subjects()).containsExactly(kept.toString()));
    }

    @Test
    void repairResolvesLettersWithAWorkerAndWithout() {
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy proxy = proxy();
        proxy.failBulkItems(item -> item.text().contains("Ada"), 400);
        CdcIndexUpdateWorker worker = embedWorkerBehind(proxy, Map.of());
        addVertex("name", "Ada");
        eventually(() -> assertThat(deadLetters()).hasSize(1));

        // It knows nothing of Kafka.
        closeLater(MixedIndexRepair.of(graph)).repair(new ScanOptions().settleTime(Duration.ZERO));
        eventually(() -> assertThat(deadLetters()).isEmpty());

        addVertex("name", "Ada");
        eventually(() -> assertThat(deadLetters()).hasSize(1));
        worker.close();
        run(0, "repair", "--settle=0", workerProperties(Map.of(), Map.of()).toString());
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void lettersUnderRandomKeysAreListedOnceAndResolved() {
        openWithSchema(Mode.CDC_ONLY);
        Object ada = addVertex("name", "Ada");
        Futures.getUnchecked(stack.admin()
                .createTopics(List.of(new NewTopic(letterTopic(), 1, (short) 1)))
                .all());
        String letter = """
                {"version":1,"time":"2027-01-01T00:00:00Z","reason":"status 400","element":"%s","document":"%s","index":"people"}""".formatted(ada, IndexRecordUtil.element2String(ada));
        for (int copy = 0; copy < 3; copy++) {
            new RawTopic(fixture)
                    .sendTo(letterTopic(), UUID.randomUUID().toString().getBytes(UTF_8), letter.getBytes(UTF_8));
        }
        assertThat(subjects()).containsExactly(ada.toString());

        assertThat(run(
                        0,
                        "dead-letters",
                        "--replay",
                        workerProperties(Map.of(), Map.of()).toString()))
                .contains("1 resolved");

        assertThat(deadLetters()).isEmpty();
        assertThat(Oracle.differences(graph, fixture)).isEmpty();
    }
}
