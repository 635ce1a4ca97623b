package org.janusgraph.cdc.testkit.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.DebeziumCassandraJsonDecoder;
import org.janusgraph.cdc.testkit.stack.Connector;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.janusgraph.cdc.testkit.stack.Stack;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The ways in which Debezium loses events. Each connector's subclass says what it expects of them. */
abstract class CaptureFaults extends Scenario {
    /** The stock connector's own default is to note every record's offset at once. */
    private static final Map<String, String> IMPATIENT = Map.of(
            "offset.flush.interval.ms", "0",
            "kafka.producer.delivery.timeout.ms", "3000",
            "kafka.producer.request.timeout.ms", "1000",
            "kafka.producer.max.block.ms", "3000",
            "health.stall.ms", "2000");

    private static final String CREATE_KEYSPACE =
            "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";
    private static final String CREATE_TABLE =
            "CREATE TABLE %s.edgestore (key blob, column1 blob, value blob, PRIMARY KEY (key, column1)) WITH cdc = %s";
    private static final String ROW = "AAAAAAAAAQA=";

    /** By topic, the columns that were written to {@link #ROW}. */
    private final SetMultimap<String, Integer> written = Multimaps.synchronizedSetMultimap(HashMultimap.create());

    private final AtomicInteger next = new AtomicInteger(0x8200_0000);

    abstract Connector connector();

    /** @param missing counts the written cells that Kafka lacks so far */
    abstract void judge(IntSupplier missing);

    @BeforeAll
    void useConnector(Stack running) {
        running.restartCapture(connector(), IMPATIENT);
    }

    @AfterAll
    void restoreConnector(Stack running) {
        running.restartCapture(Connector.OURS, Map.of());
    }

    @Test
    @Tag("core")
    void killInTheMiddleOfAManyRowMutationAndUnderLoad() {
        openGraph();
        long before = records();
        write(fixture.keyspace(), 60_000);
        await().pollInterval(Duration.ofMillis(5)).atMost(PATIENCE).until(() -> records() > before);
        stack.kafka().pause();
        stack.capture().kill();
        stack.kafka().resume();
        assertThat(missing()).as("the kill came in the middle").isBetween(1, 59_999);

        CompletableFuture<Void> restarts = CompletableFuture.runAsync(() -> {
            stack.capture().start();
            Poll.sleep(Duration.ofMillis(1_500));
            stack.capture().kill();
            stack.capture().start();
        });
        while (!restarts.isDone()) {
            write(fixture.keyspace(), 20);
            Poll.sleep(Duration.ofMillis(20));
        }
        restarts.join();
        judge(this::missing);
    }

    @Test
    void kafkaDownForLongerThanTheDeliveryTimeout() {
        openGraph();
        stack.kafka().kill();
        int logged = stack.capture().output().length();
        write(fixture.keyspace(), 50);
        eventually(() -> assertThat(stack.capture().output().substring(logged)).contains("TimeoutException"));
        whileKafkaIsDown();
        stack.kafka().start();
        write(fixture.keyspace(), 1);
        judge(this::missing);
    }

    void whileKafkaIsDown() {}

    @Test
    void keyspaceAndTableCreatedTogether() {
        for (int i = 0; i < 5; i++) {
            write(createTable("together", true), 3);
        }
        judge(this::missing);
    }

    @Test
    void cdcSwitchedOnWhileItRuns() {
        openGraph();
        String keyspace = createTable("switched", false);
        write(fixture.keyspace(), 1);
        fixture.awaitCaptured();
        cql("ALTER TABLE " + keyspace + ".edgestore WITH cdc = true");
        write(keyspace, 3);
        judge(this::missing);
    }

    @Test
    void alteredKeyspace() {
        openGraph();
        cql("ALTER KEYSPACE " + fixture.keyspace()
                + " WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 1}");
        String later = stack.newGraph("later").keyspace();
        // Each wait is long enough for the stock connector to hear of the step before.
        for (String statement : List.of(CREATE_KEYSPACE.formatted(later), CREATE_TABLE.formatted(later, true))) {
            cql(statement);
            write(fixture.keyspace(), 1);
            Poll.sleep(Duration.ofSeconds(2));
        }
        write(later, 3);
        judge(this::missing);
        stack.restartCapture(connector(), IMPATIENT);
    }

    @Test
    void cassandraKilledWithASegmentThatIsNeverMarkedComplete() throws IOException {
        openGraph();
        stack.capture().pause();
        write(fixture.keyspace(), 3);
        Path index = awaitSynced();
        stack.cassandra().kill();
        stack.cassandra().start();
        // A restarted node marks it only if it had to replay a captured write from it.
        Files.writeString(index, Files.readAllLines(index).get(0));
        write(fixture.keyspace(), 3);
        stack.capture().resume();
        judge(this::missing);
        afterCassandraRestart(index);
    }

    void afterCassandraRestart(Path index) {}

    void openGraph() {
        graph = fixture.open(Mode.CDC_ONLY);
        stack.restartStockConnector();
        fixture.awaitCaptured();
    }

    /** Completes the current segment while capture is down, and returns it with one byte of the text changed. */
    Path damageSegmentAt(String text) throws IOException {
        return damageSegment(bytes -> Bytes.indexOf(bytes, text.getBytes(UTF_8)));
    }

    Path damageSegment(ToIntFunction<byte[]> position) throws IOException {
        Path log = completeSegment();
        byte[] bytes = Files.readAllBytes(log);
        bytes[position.applyAsInt(bytes)]++;
        // A new file, since the old one is Cassandra's own commit log too.
        Files.delete(log);
        return Files.write(log, bytes);
    }

    Path completeSegment() throws IOException {
        Path index = awaitSynced();
        cql("CREATE TABLE IF NOT EXISTS " + fixture.keyspace() + ".filler (key int PRIMARY KEY, value blob)");
        while (!Files.readString(index).contains("COMPLETED")) {
            stack.cql()
                    .execute(
                            "INSERT INTO " + fixture.keyspace() + ".filler (key, value) VALUES (0, ?)",
                            ByteBuffer.allocate(1 << 20));
        }
        return Path.of(index.toString().replace("_cdc.idx", ".log"));
    }

    /** Returns the newest index file. */
    private Path awaitSynced() throws IOException {
        Poll.sleep(Duration.ofMillis(500));
        try (Stream<Path> files = Files.list(stack.nodes().get(0).cdcRaw())) {
            return files.filter(file -> file.toString().endsWith(".idx"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
    }

    private String createTable(String name, boolean cdc) {
        String keyspace = stack.newGraph(name).keyspace();
        cql(CREATE_KEYSPACE.formatted(keyspace));
        cql(CREATE_TABLE.formatted(keyspace, cdc));
        return keyspace;
    }

    private void cql(String statement) {
        stack.cql().execute(statement);
    }

    /** One mutation of that many rows. */
    private void write(String keyspace, int rows) {
        PreparedStatement insert =
                stack.cql().prepare("INSERT INTO " + keyspace + ".edgestore (key, column1, value) VALUES (?, ?, 0x00)");
        BatchStatementBuilder batch = BatchStatement.builder(BatchType.UNLOGGED);
        for (int i = 0; i < rows; i++) {
            int column = next.incrementAndGet();
            written.put("cassandra." + keyspace + ".edgestore", column);
            batch.addStatement(insert.bind(
                    ByteBuffer.wrap(Base64.getDecoder().decode(ROW)), ByteBuffer.wrap(Ints.toByteArray(column))));
        }
        stack.cql().execute(batch.build());
    }

    @BeforeEach
    void forgetWrites() {
        written.clear();
    }

    private long records() {
        return fixture.endOffsets().values().stream().mapToLong(Long::longValue).sum();
    }

    private int missing() {
        for (String topic : List.copyOf(written.keySet())) {
            for (ConsumerRecord<byte[], byte[]> record : new RawTopic(fixture).read(topic)) {
                byte[] column = new DebeziumCassandraJsonDecoder()
                        .decode(record.key(), record.value())
                        .column();
                if (column.length == Integer.BYTES) {
                    written.remove(topic, Ints.fromByteArray(column));
                }
            }
        }
        return written.size();
    }
}
