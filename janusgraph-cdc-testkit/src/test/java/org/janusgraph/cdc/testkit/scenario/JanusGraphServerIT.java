package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import org.apache.tinkerpop.gremlin.driver.Client;
import org.apache.tinkerpop.gremlin.driver.Cluster;
import org.apache.tinkerpop.gremlin.driver.remote.DriverRemoteConnection;
import org.apache.tinkerpop.gremlin.process.traversal.AnonymousTraversalSource;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversalSource;
import org.apache.tinkerpop.gremlin.structure.io.binary.TypeSerializerRegistry;
import org.apache.tinkerpop.gremlin.util.ser.GraphBinaryMessageSerializerV1;
import org.janusgraph.cdc.testkit.oracle.Oracle;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.janusgraph.cdc.testkit.stack.GraphFixture;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Ports;
import org.janusgraph.core.attribute.Text;
import org.janusgraph.graphdb.tinkerpop.JanusGraphIoRegistry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The released server with two jars swapped, written to over the wire. */
@Tag("slow")
class JanusGraphServerIT extends Scenario {
    private static final String SCHEMA = """
            mgmt = %s.openManagement()
            mgmt.buildIndex('people', Vertex.class).addKey(mgmt.makePropertyKey('name').dataType(String.class).make()).buildMixedIndex('search')
            mgmt.commit()""";

    private final int port = Ports.free();

    @Test
    void graphFromAFile() throws Exception {
        Cluster server = startServer("graph", fixture.writeGraphProperties(Mode.CDC_ONLY, Map.of()));
        server.connect().submit(SCHEMA.formatted("graph")).all().get();

        writeAndCheck(server, "g");
    }

    @Test
    void graphFromConfiguredGraphFactory() throws Exception {
        GraphFixture catalog = closeLater(stack.newGraph("configurations"));
        Cluster server = startServer(
                "ConfigurationManagementGraph",
                catalog.writeGraphProperties(Mode.CDC_OFF, Map.of("graph.graphname", "ConfigurationManagementGraph")));
        Map<String, Object> settings = fixture.settings(Mode.CDC_ONLY);
        settings.remove("storage.cql.internal.string-configuration");
        settings.put("graph.graphname", "shop");
        Client client = server.connect();
        client.submit(
                        "ConfiguredGraphFactory.createConfiguration(new org.apache.commons.configuration2.MapConfiguration(settings)); null",
                        Map.of("settings", settings))
                .all()
                .get();
        client.submit(SCHEMA.formatted("ConfiguredGraphFactory.open('shop')"))
                .all()
                .get();

        writeAndCheck(server, "shop_traversal");
    }

    private void writeAndCheck(Cluster server, String source) {
        GraphTraversalSource g =
                AnonymousTraversalSource.traversal().withRemote(DriverRemoteConnection.using(server, source));
        // The server binds a new graph's name within 20 s.
        await().ignoreExceptions().atMost(PATIENCE).until(() -> g.inject(1).hasNext());
        g.addV().property("name", "Ada").addV().property("name", "Charles").iterate();
        graph = fixture.open(Mode.CDC_OFF);
        assertThat(Oracle.differences(graph, fixture))
                .as("the server's commit leaves the index to the worker")
                .hasSize(2);

        startDaemon(Map.of(), Map.of());

        assertIndexEqualsGraph();
        eventually(() -> assertThat(
                        g.V().has("name", Text.textContains("ada")).count().next())
                .isOne());
        assertThat(run(0, "doctor", workerProperties(Map.of(), Map.of()).toString()))
                .contains("2 open, all on the patched jars");
    }

    private Cluster startServer(String name, Path properties) throws IOException {
        Path script = Files.writeString(
                Path.of(newLog() + ".groovy"), name.equals("graph") ? "def globals = [g: graph.traversal()]" : "[:]");
        Path yaml = Files.writeString(Path.of(newLog() + ".yaml"), """
                host: 127.0.0.1
                port: %d
                evaluationTimeout: 60000
                graphManager: org.janusgraph.graphdb.management.JanusGraphManager
                graphs: {%s: '%s'}
                scriptEngines:
                  gremlin-groovy:
                    plugins:
                      org.janusgraph.graphdb.tinkerpop.plugin.JanusGraphGremlinPlugin: {}
                      org.apache.tinkerpop.gremlin.jsr223.ScriptFileGremlinPlugin: {files: ['%s']}
                """.formatted(port, name, properties, script));
        String classpath = Classpaths.dependencies("janusgraph-server")
                .replaceAll(
                        "[^:]*/(janusgraph-(?:core|cql))-1\\.1\\.0\\.jar",
                        Matcher.quoteReplacement(Classpaths.distribution() + "/lib/") + "$1-patches-"
                                + System.getProperty("project.version") + ".jar");
        ChildJvm server =
                closeLater(ChildJvm.java(classpath, "org.janusgraph.graphdb.server.JanusGraphServer", newLog())
                        .args(yaml.toString())
                        .start());
        awaitOutput(server, "Channel started at port");
        GraphBinaryMessageSerializerV1 serializer = new GraphBinaryMessageSerializerV1(TypeSerializerRegistry.build()
                .addRegistry(JanusGraphIoRegistry.instance())
                .create());
        Cluster cluster =
                Cluster.build(Ports.HOST).port(port).serializer(serializer).create();
        closeLater(cluster::close);
        return cluster;
    }
}
