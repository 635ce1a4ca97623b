package org.janusgraph.cdc.testkit.stack;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/** Cassandra, capture, Kafka and Elasticsearch as child JVMs on loopback. */
public final class Stack implements AutoCloseable {
    // Cassandra allows 48 characters, and a repeated name gets a suffix.
    private static final int MAX_NAME_LENGTH = 42;

    private final Path workDir;
    private final Layout layout;
    private final Credentials credentials;
    private final KafkaSetup kafkaSetup;
    private final Clients clients;
    private final Elasticsearch search;
    private final List<Node> nodes = new ArrayList<>();
    private final List<CaptureSetup> captureSetups = new ArrayList<>();
    private final List<CassandraSetup> cassandraSetups = new ArrayList<>();
    private final int cqlPort = Ports.free();
    private final int storagePort = Ports.free();
    private final Server kafka;
    private final Server elasticsearch;
    private final Optional<Server> solr;
    private final Map<String, GraphFixture> fixtures = new ConcurrentHashMap<>();

    private Stack(Path workDir, Layout layout, Connector connector) {
        this.workDir = workDir;
        this.layout = layout;
        credentials = new Credentials(workDir);
        kafkaSetup = new KafkaSetup(workDir, credentials);
        ElasticsearchSetup searchSetup = new ElasticsearchSetup(workDir, layout);
        clients = new Clients(cqlPort, kafkaSetup.bootstrapServers());
        search = new Elasticsearch(searchSetup.port());
        kafka = new Server("Kafka", kafkaSetup.port(), kafkaSetup::launch, this::kafkaAnswers);
        elasticsearch = new Server("Elasticsearch", searchSetup.port(), searchSetup::launch, search::isReady);
        solr = Optional.of(layout)
                .filter(Layout.SOLR::equals)
                .map(with -> new SolrSetup(workDir))
                .map(setup -> new Server("Solr", setup.port(), setup::launch, setup::isReady));
        for (int i = 0; i < layout.nodes(); i++) {
            defineNode(connector);
        }
    }

    private void defineNode(Connector connector) {
        int number = nodes.size();
        String suffix = number == 0 ? "" : "-" + (number + 1);
        CassandraSetup node = new CassandraSetup(workDir, "cassandra" + suffix, layout, number, cqlPort, storagePort);
        CaptureSetup capture = new CaptureSetup(workDir, "capture" + suffix, connector, node, kafkaSetup);
        cassandraSetups.add(node);
        captureSetups.add(capture);
        nodes.add(new Node(
                new Server("Cassandra" + suffix, cqlPort, node::launch, () -> cassandraAnswers(node.host())),
                new Server("capture" + suffix, capture.port(), capture::launch, capture::isReady),
                node.cdcRaw()));
    }

    /** The folder gets the servers' data and logs. It must not hold an earlier stack. */
    public static Stack start(Path workDir) {
        return start(workDir, Layout.STANDARD, Connector.OURS);
    }

    public static Stack start(Path workDir, Layout layout, Connector connector) {
        Stack stack = new Stack(workDir.toAbsolutePath().normalize(), layout, connector);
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

    /** Restarts capture as that connector, with these settings on top of the kit's. */
    public void restartCapture(Connector connector, Map<String, String> settings) {
        nodes.forEach(node -> node.capture().kill());
        captureSetups.forEach(setup -> setup.use(connector, settings));
        startStoppedServers();
    }

    /** As docs/capture.md says: the stock connector can miss a table that is made together with its keyspace. */
    public void restartStockConnector() {
        if (connector() == Connector.STOCK) {
            nodes.forEach(node -> node.capture().kill());
            startStoppedServers();
        }
    }

    /** Restarts every node with these settings on top of the kit's cassandra.yaml. */
    public void restartCassandra(Map<String, String> settings) {
        nodes.forEach(node -> node.cassandra().stop());
        cassandraSetups.forEach(setup -> setup.use(settings));
        startStoppedServers();
    }

    /** Starts one more node with its capture, and returns once it has streamed its share and joined. */
    public Node joinNode(Map<String, String> settings) {
        defineNode(connector());
        Map<String, String> joining = new HashMap<>(settings);
        joining.put("auto_bootstrap", "true");
        Iterables.getLast(cassandraSetups).use(joining);
        startStoppedServers();
        return Iterables.getLast(nodes);
    }

    public Connector connector() {
        return captureSetups.get(0).connector();
    }

    public Layout layout() {
        return layout;
    }

    public List<Node> nodes() {
        return List.copyOf(nodes);
    }

    /** The first node. */
    public Server cassandra() {
        return nodes.get(0).cassandra();
    }

    public Server kafka() {
        return kafka;
    }

    public Server elasticsearch() {
        return elasticsearch;
    }

    /** The first node's. */
    public Server capture() {
        return nodes.get(0).capture();
    }

    public Optional<Server> solr() {
        return solr;
    }

    /** Each comes after those that it needs. */
    public List<Server> servers() {
        return Streams.concat(
                        nodes.stream().map(Node::cassandra),
                        Stream.of(elasticsearch, kafka),
                        solr.stream(),
                        nodes.stream().map(Node::capture))
                .toList();
    }

    public Path workDir() {
        return workDir;
    }

    public String bootstrapServers() {
        return kafkaSetup.bootstrapServers();
    }

    /** The same broker, behind TLS and SASL PLAIN. */
    public String secureBootstrapServers() {
        return kafkaSetup.secureBootstrapServers();
    }

    public Credentials credentials() {
        return credentials;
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

    /** Only reserves the names. As for a user, opening the graph makes its keyspace, and capture makes its topic. */
    public GraphFixture newGraph(String name) {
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

    /** It answers a read from all replicas only once it sees the other nodes. */
    private boolean cassandraAnswers(String host) {
        SimpleStatement read = SimpleStatement.newInstance(
                        nodes.size() == 1
                                ? "SELECT key FROM system.local"
                                : "SELECT * FROM system_distributed.view_build_status")

                // That table has three replicas, however few nodes there are.
                .setConsistencyLevel(nodes.size() == 2 ? ConsistencyLevel.TWO : ConsistencyLevel.ALL);
        return cql().getMetadata().getNodes().size() == nodes.size()
                && cql().getMetadata().getNodes().values().stream()
                        .filter(node -> node.getEndPoint().resolve().toString().contains(host + ":"))
                        .anyMatch(node -> cql().execute(read.setNode(node)).wasApplied());
    }

    private boolean kafkaAnswers() {
        return !Unchecked.get(() -> admin().describeCluster().nodes().get(5, TimeUnit.SECONDS))
                .isEmpty();
    }
}
