package org.janusgraph.cdc.testkit.stack;

import com.datastax.oss.driver.api.core.CqlSession;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;

/** Cassandra, Kafka, Debezium and Elasticsearch as child JVMs on loopback. */
public final class Stack implements AutoCloseable {
    // Cassandra allows 48 characters, and a repeated name gets a suffix.
    private static final int MAX_NAME_LENGTH = 42;

    private final Path workDir;
    private final String bootstrapServers;
    private final Clients clients;
    private final Elasticsearch search;
    private final Server cassandra;
    private final Server kafka;
    private final Server elasticsearch;
    private final Server debezium;
    private final Map<String, GraphFixture> fixtures = new ConcurrentHashMap<>();

    private Stack(Path workDir) {
        CassandraSetup cassandraSetup = new CassandraSetup(workDir);
        KafkaSetup kafkaSetup = new KafkaSetup(workDir);
        ElasticsearchSetup searchSetup = new ElasticsearchSetup(workDir);
        DebeziumSetup debeziumSetup = new DebeziumSetup(workDir, cassandraSetup, kafkaSetup);
        this.workDir = workDir;
        bootstrapServers = kafkaSetup.bootstrapServers();
        clients = new Clients(cassandraSetup.port(), bootstrapServers);
        search = new Elasticsearch(searchSetup.port());
        cassandra = new Server("Cassandra", cassandraSetup.port(), cassandraSetup::launch, this::cassandraAnswers);
        kafka = new Server("Kafka", kafkaSetup.port(), kafkaSetup::launch, this::kafkaAnswers);
        elasticsearch = new Server("Elasticsearch", searchSetup.port(), searchSetup::launch, search::isReady);
        // It opens its HTTP port last of all.
        debezium = new Server("Debezium", debeziumSetup.port(), debeziumSetup::launch, () -> true);
    }

    /** The folder gets the servers' data and logs. It must not hold an earlier stack. */
    public static Stack start(Path workDir) {
        Stack stack = new Stack(workDir.toAbsolutePath().normalize());
        try {
            stack.startStoppedServers();
            return stack;
        } catch (RuntimeException e) {
            stack.close();
            throw e;
        }
    }

    /** Brings back every server that is down or paused. */
    public void startStoppedServers() {
        List<Server> stopped =
                servers().stream().filter(server -> !server.isRunning()).toList();
        stopped.forEach(Server::resume);
        stopped.forEach(Server::launch);
        stopped.forEach(Server::start);
    }

    public Server cassandra() {
        return cassandra;
    }

    public Server kafka() {
        return kafka;
    }

    public Server elasticsearch() {
        return elasticsearch;
    }

    public Server debezium() {
        return debezium;
    }

    public List<Server> servers() {
        return List.of(cassandra, elasticsearch, kafka, debezium);
    }

    public Path workDir() {
        return workDir;
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }

    /** Shared: do not close it. It keeps no schema metadata; query {@code system_schema} instead. */
    public CqlSession cql() {
        return clients.cql();
    }

    /** Shared: do not close it. */
    public Admin admin() {
        return clients.admin();
    }

    public Elasticsearch search() {
        return search;
    }

    /** An empty graph whose changes reach its topic from the first write on. */
    public GraphFixture newGraph(String name) {
        GraphFixture fixture = newGraphWithoutCapture(name);
        new CapturedKeyspace(this, fixture).create();
        return fixture;
    }

    /** Only reserves the names. */
    public GraphFixture newGraphWithoutCapture(String name) {
        String legal = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        String base = legal.substring(0, Math.min(legal.length(), MAX_NAME_LENGTH));
        GraphFixture fixture = new GraphFixture(this, base);
        for (int n = 2; fixtures.putIfAbsent(fixture.keyspace(), fixture) != null; n++) {
            fixture = new GraphFixture(this, base + "_" + n);
        }
        return fixture;
    }

    /** Kills the servers, since nothing reads their data again. */
    @Override
    public void close() {
        try (clients) {
            // An open graph would keep this JVM alive, and then hold up its exit by retrying its last writes.
            fixtures.values().forEach(GraphFixture::closeGraphs);
        } finally {
            servers().forEach(Server::kill);
        }
    }

    private boolean cassandraAnswers() {
        return cql().execute("SELECT key FROM system.local").one() != null;
    }

    private boolean kafkaAnswers() {
        return !Unchecked.get(() -> admin().describeCluster().nodes().get(5, TimeUnit.SECONDS))
                .isEmpty();
    }
}
