package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.function.IntSupplier;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.Connector;
import org.janusgraph.cdc.testkit.stack.Http;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Unchecked;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Shows that each fault is one: the stock connector does lose events to it. */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StockLossesIT extends CaptureFaults {
    @Override
    Connector connector() {
        return Connector.STOCK;
    }

    @Override
    void judge(IntSupplier missing) {
        await().pollInterval(Duration.ofSeconds(1))
                .during(Duration.ofSeconds(5))
                .atMost(Duration.ofSeconds(20))
                .until(() -> missing.getAsInt() > 0);
        System.out.println(fixture.keyspace() + ": the stock connector lost " + missing.getAsInt() + " cells");
        assertThat(Http.get(stack.capture().port(), "/health").statusCode()).isEqualTo(200);
    }

    /** It would wait for that mark for ever, and so block the other tests. */
    @Override
    void afterCassandraRestart(Path index) {
        Unchecked.run(() -> Files.writeString(index, "\nCOMPLETED", StandardOpenOption.APPEND));
    }

    @Test
    void damagedSegment() throws IOException {
        openWithSchema(Mode.CDC_ONLY);
        stack.restartStockConnector();
        embedWorker();
        assertIndexEqualsGraph();

        stack.capture().kill();
        addVertex("name", "a needle in the log");
        damageSegmentAt("a needle in");
        stack.capture().start();
        fixture.awaitConsumed(PATIENCE);

        judge(() -> Oracle.differences(graph, fixture).size());
    }
}
