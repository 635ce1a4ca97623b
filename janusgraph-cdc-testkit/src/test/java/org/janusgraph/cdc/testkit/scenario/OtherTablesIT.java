package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A table that is not a graph's cannot stop capture, hide the graph's changes, or cost it a repair. */
class OtherTablesIT extends Scenario {
    @Test
    void typesThatTheConnectorLacksAndATopicThatKafkaRefuses() {
        openWithSchema(Mode.CDC_ONLY);
        embedWorker();
        String other = stack.newGraph("other").keyspace();
        cql("CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}", other);
        for (String keyspace : List.of(other, fixture.keyspace())) {
            cql("CREATE TYPE %s.place (at vector<float, 2>)", keyspace);
            cql("CREATE TABLE %s.plain (key blob PRIMARY KEY, embedding vector<float, 3>, place place)", keyspace);
            cql(
                    "CREATE TABLE %s.captured (key blob PRIMARY KEY, embedding vector<float, 3>) WITH cdc = true",
                    keyspace);
            cql("CREATE TABLE %s.forbidden (key int PRIMARY KEY) WITH cdc = true", keyspace);
            cql("INSERT INTO %s.forbidden (key) VALUES (1)", keyspace);
        }
        cql("CREATE TABLE %s.edgestore (id int PRIMARY KEY, note text) WITH cdc = true", other);
        cql("INSERT INTO %s.edgestore (id, note) VALUES (1, 'no graph')", other);
        // One key in one keyspace makes one mutation, which is read whole or not at all.
        cql("""
                BEGIN UNLOGGED BATCH
                INSERT INTO %1$s.plain (key, embedding) VALUES (0x0000000000000100, [1, 2, 3]);
                INSERT INTO %1$s.captured (key, embedding) VALUES (0x0000000000000100, [1, 2, 3]);
                DELETE FROM %1$s.edgestore WHERE key = 0x0000000000000100 AND column1 = 0x82000000;
                APPLY BATCH""", fixture.keyspace());
        addVertex("name", "Ada");
        assertIndexEqualsGraph();

        stack.capture().kill();
        addVertex("name", "Charles");
        stack.capture().start();

        assertIndexEqualsGraph();
        RawTopic topic = new RawTopic(fixture);
        assertThat(topic.losses()).isEmpty();
        assertThat(topic.read())
                .anyMatch(record -> RawTopic.value(record).toString().contains("ggAAAA=="));
        assertThat(topic.read("cassandra." + other + ".edgestore")).isNotEmpty();
        assertThat(stack.capture().output()).contains("Left out changes of another table");
    }

    @AfterEach
    void dropWhatTheStockConnectorCannotParse() {
        stack.cql()
                .execute("SELECT keyspace_name FROM system_schema.types WHERE type_name = 'place' ALLOW FILTERING")
                .all()
                .forEach(row -> List.of("TABLE %s.plain", "TABLE %s.captured", "TABLE %s.forbidden", "TYPE %s.place")
                        .forEach(what -> cql("DROP " + what, row.getString(0))));
    }

    private void cql(String statement, String keyspace) {
        stack.cql().execute(statement.formatted(keyspace));
    }
}
