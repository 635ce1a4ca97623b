package org.janusgraph.cdc.testkit.stack;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;

/** One graph on the stack, with a keyspace, search indexes, topic and consumer group of its own. */
public final class GraphFixture implements AutoCloseable {
    public static final String BACKING_INDEX = "search";

    private static final Duration CAPTURE_TIMEOUT = Duration.ofMinutes(2);

    private final Stack stack;
    private final String keyspace;
    private final List<JanusGraph> opened = new CopyOnWriteArrayList<>();

    GraphFixture(Stack stack, String keyspace) {
        this.stack = stack;
        this.keyspace = keyspace;
    }

    public Stack stack() {
        return stack;
    }

    public String keyspace() {
        return keyspace;
    }

    public String topic() {
        return "cassandra." + keyspace + ".edgestore";
    }

    /** The value of {@code index.search.index-name}. It has no underscore, so it is no other graph's prefix. */
    public String indexName() {
        return keyspace.replace('_', '-');
    }

    /** The Elasticsearch index behind a mixed index. */
    public String esIndex(String mixedIndex) {
        return Elasticsearch.indexOf(indexName(), mixedIndex);
    }

    public String groupId() {
        return "worker-" + keyspace;
    }

    /** A fresh map that the caller may change. */
    public Map<String, Object> settings(Mode mode) {
        Map<String, Object> settings = new TreeMap<>();
        settings.put("storage.backend", "cql");
        settings.put("storage.hostname", String.join(",", CassandraSetup.hosts(stack.layout())));
        settings.put("storage.port", stack.cassandra().port());
        settings.put("storage.cql.keyspace", keyspace);
        settings.put("storage.cql.cdc", mode != Mode.CDC_OFF);
        settings.put("storage.cql.internal.string-configuration", driverSettings());
        if (stack.layout().nodes() > 1) {
            settings.put("storage.cql.replication-factor", stack.layout().nodes());
            // The driver's check for agreement can pass before a new table has reached any other node.
            settings.put("storage.cql.init-wait-time", 1_500);
        }
        // Each partition in use claims its own id blocks, and each claim waits this long for rivals.
        settings.put("ids.num-partitions", 2);
        settings.put("ids.authority.wait-time", 50);
        // A lock write that takes over 100 ms counts as failed, which happens on a busy machine.
        settings.put("storage.lock.retries", 20);
        settings.put("index.search.backend", "elasticsearch");
        settings.put(
                "index.search.hostname",
                Ports.HOST + ":" + stack.elasticsearch().port());
        settings.put("index.search.index-name", indexName());
        settings.put("index.search.elasticsearch.create.sleep", 0);
        settings.put("index.search.elasticsearch.create.ext.number_of_shards", 1);
        settings.put("index.search.elasticsearch.create.ext.number_of_replicas", 0);
        stack.solr()
                .ifPresent(solr -> settings.putAll(Map.of(
                        "index.search.backend",
                        "solr",
                        "index.search.solr.mode",
                        "http",
                        "index.search.solr.http-urls",
                        "http://" + Ports.HOST + ":" + solr.port() + "/solr",
                        "index.search.solr.wait-searcher",
                        true)));
        settings.put("index.search.cdc.enabled", mode != Mode.CDC_OFF);
        settings.put("index.search.cdc.synchronous", mode != Mode.CDC_ONLY);
        return settings;
    }

    public JanusGraph open(Mode mode) {
        return open(mode, Map.of());
    }

    /** Opens it from a properties file, as a user would. */
    public JanusGraph open(Mode mode, Map<String, ?> overrides) {
        JanusGraph graph =
                JanusGraphFactory.open(writeGraphProperties(mode, overrides).toString());
        opened.add(graph);
        return graph;
    }

    /** Every call writes a new file. */
    public Path writeGraphProperties(Mode mode, Map<String, ?> overrides) {
        Map<String, Object> settings = settings(mode);
        settings.putAll(overrides);
        return write("janusgraph-", settings);
    }

    public Path writeWorkerProperties(Mode mode, Map<String, ?> graphOverrides, Map<String, String> extra) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("cdc.graph-config", writeGraphProperties(mode, graphOverrides));
        settings.put("cdc.bootstrap-servers", stack.bootstrapServers());
        settings.put("cdc.topics", topic());
        settings.put("cdc.group-id", groupId());
        settings.putAll(extra);
        return write("cdc-", settings);
    }

    /** Creates the topic as docs/setup.md allows, for a test that needs it early or with another number of partitions. */
    public void createTopic(int partitions) {
        NewTopic topic = new NewTopic(topic(), partitions, (short) 1).configs(Map.of("max.message.bytes", "30000000"));
        Unchecked.run(() -> stack.admin().createTopics(List.of(topic)).all().get());
    }

    /** Returns once everything committed so far is in Kafka. Adds one record to each partition. */
    public void awaitCaptured() {
        new CaptureProbe(stack, this).await(CAPTURE_TIMEOUT);
    }

    /** Returns once the group has committed the offsets of everything written so far. */
    public void awaitConsumed(Duration timeout) {
        awaitCaptured();
        Map<TopicPartition, Long> ends = endOffsets();
        if (!Poll.until(timeout, () -> hasReached(committedOffsets(), ends))) {
            throw new AssertionError("After %s, group %s is at %s and not at %s"
                    .formatted(timeout, groupId(), committedOffsets(), ends));
        }
    }

    /** How often Elasticsearch has indexed or deleted one of this graph's documents. */
    public long documentWrites() {
        JsonNode indexing = stack.search()
                .request("GET", esIndex("*") + "/_stats/indexing", null)
                .at("/_all/total/indexing");
        return indexing.path("index_total").asLong()
                + indexing.path("delete_total").asLong();
    }

    /** Lacks the partitions for which the group has committed nothing. */
    public Map<TopicPartition, Long> committedOffsets() {
        return new Offsets(stack.admin(), topic()).committed(groupId());
    }

    /** Empty while there is no topic. */
    public Map<TopicPartition, Long> endOffsets() {
        return new Offsets(stack.admin(), topic()).ends();
    }

    /** The keyspace stays: capture may not have read all of its rows yet. */
    @Override
    public void close() {
        stack.startStoppedServers();
        closeGraphs();
        stack.search().request("DELETE", "/" + esIndex("*"), null);
        stack.solr().ifPresent(solr -> SolrSetup.clear(solr.port()));
    }

    void closeGraphs() {
        for (JanusGraph graph : opened) {
            if (graph.isOpen()) {
                // Closing writes to Cassandra, and would retry for minutes.
                stack.cassandra().start();
                graph.close();
            }
        }
        opened.clear();
    }

    private String driverSettings() {
        return """
                datastax-java-driver.advanced {
                  metadata.schema.refreshed-keyspaces = ["%s"]
                  metadata.schema.debouncer.window = 10 ms
                  metadata.schema.request-timeout = 20 s
                  reconnection-policy.max-delay = 1 s
                }""".formatted(keyspace);
    }

    private static boolean hasReached(Map<TopicPartition, Long> committed, Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream().allMatch(end -> committed.getOrDefault(end.getKey(), 0L) >= end.getValue());
    }

    private Path write(String prefix, Map<String, Object> settings) {
        Properties properties = new Properties();
        settings.forEach((key, value) -> properties.setProperty(key, value.toString()));
        return Unchecked.get(() -> {
            Path dir = Files.createDirectories(stack.workDir().resolve("graphs").resolve(keyspace));
            Path file = Files.createTempFile(dir, prefix, ".properties");
            try (OutputStream out = Files.newOutputStream(file)) {
                properties.store(out, null);
            }
            return file;
        });
    }
}
