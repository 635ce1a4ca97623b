package org.janusgraph.cdc.testkit.stack;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.google.common.base.Preconditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;

/** Creates a graph's topic, keyspace and edgestore in an order that the stock connector can follow too. */
final class CapturedKeyspace {
    private static final int PARTITIONS = 4;
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final Stack stack;
    private final GraphFixture fixture;

    CapturedKeyspace(Stack stack, GraphFixture fixture) {
        this.stack = stack;
        this.fixture = fixture;
    }

    void create() {
        NewTopic topic =
                new NewTopic(fixture.topic(), PARTITIONS, (short) 1).configs(Map.of("max.message.bytes", "30000000"));
        Unchecked.run(() -> stack.admin().createTopics(List.of(topic)).all().get());

        execute("CREATE KEYSPACE \"%s\" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': "
                + stack.layout().nodes() + "}");
        awaitLogged("Added keyspace [CREATE KEYSPACE %s ");
        execute("CREATE TABLE \"%s\".edgestore (key blob, column1 blob, value blob, PRIMARY KEY (key, column1))"
                + " WITH compression = {'class': 'LZ4Compressor', 'chunk_length_in_kb': 64} AND cdc = true");
        awaitLogged("Added table [CREATE TABLE %s.edgestore ");
        fixture.awaitCaptured();
    }

    private void execute(String statement) {
        stack.cql().execute(statement.formatted(fixture.keyspace()));
        Preconditions.checkState(Poll.until(TIMEOUT, this::nodesAgree), "The nodes do not agree on the schema");
    }

    /** The driver's own check goes by one node's gossip, which can be behind. */
    private boolean nodesAgree() {
        SimpleStatement version = SimpleStatement.newInstance("SELECT schema_version FROM system.local");
        return stack.cql().getMetadata().getNodes().values().stream()
                        .map(node -> requireNonNull(stack.cql()
                                        .execute(version.setNode(node))
                                        .one())
                                .getUuid(0))
                        .distinct()
                        .count()
                == 1;
    }

    private void awaitLogged(String message) {
        String expected = message.formatted(fixture.keyspace());
        Server debezium = stack.capture();
        // It quotes a name only where CQL needs that.
        if (stack.connector() == Connector.STOCK
                && !Poll.until(
                        TIMEOUT, () -> debezium.output().replace("\"", "").contains(expected))) {
            throw debezium.process().failure("Debezium never logged '" + expected + "'");
        }
    }
}
