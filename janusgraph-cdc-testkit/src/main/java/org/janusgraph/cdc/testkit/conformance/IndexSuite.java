package org.janusgraph.cdc.testkit.conformance;

import com.google.common.collect.Maps;
import io.github.artsok.RepeatedIfExceptionsTest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.diskstorage.configuration.ConfigElement;
import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.janusgraph.diskstorage.configuration.backend.CommonsConfiguration;
import org.janusgraph.graphdb.JanusGraphIndexTest;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** JanusGraph's own index tests, on whichever jars are on the classpath: {@code IndexSuite <graph properties>}. */
public final class IndexSuite extends JanusGraphIndexTest {
    static final String RESULT = "RESULT ";

    private static final Properties SETTINGS = new Properties();

    IndexSuite() {
        super(true, true, true);
    }

    public static void main(String[] args) throws IOException {
        try (InputStream in = Files.newInputStream(Path.of(args[0]))) {
            SETTINGS.load(in);
        }
        TestExecutionListener report = new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (test.isTest()) {
                    result.getThrowable().ifPresent(failure -> failure.printStackTrace(System.out));
                    // A test that JanusGraph marks as flaky runs again under the same name, and its last run counts.
                    String name = test.getLegacyReportingName();
                    boolean repeated = test.getSource()
                            .map(source -> ((MethodSource) source)
                                    .getJavaMethod()
                                    .isAnnotationPresent(RepeatedIfExceptionsTest.class))
                            .orElse(false);
                    System.out.println(
                            RESULT + result.getStatus() + " " + (repeated ? name.replaceAll("\\[\\d+]", "") : name));
                }
            }
        };
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(IndexSuite.class))
                                .build(),
                        report);
        System.exit(0);
    }

    @Override
    public void open(WriteConfiguration config) {
        if (isSynchronous()) {
            super.open(config);
        } else {
            graph = AwaitingGraph.open(config);
            features = graph.getConfiguration().getStoreFeatures();
            indexFeatures = graph.getBackend().getIndexFeatures().get(INDEX);
            tx = graph.newTransaction();
            mgmt = graph.openManagement();
        }
    }

    @Override
    public JanusGraph getForceIndexGraph(WriteConfiguration config) {
        JanusGraph plain = super.getForceIndexGraph(config);
        if (isSynchronous()) {
            return plain;
        }
        plain.close();
        config.set(ConfigElement.getPath(GraphDatabaseConfiguration.FORCE_INDEX_USAGE), true);
        return AwaitingGraph.open(config);
    }

    private static boolean isSynchronous() {
        return Boolean.parseBoolean(SETTINGS.getProperty("index.search.cdc.synchronous"));
    }

    /** The suite wants a second backing index. It gets the first one's settings. */
    @Override
    public WriteConfiguration getConfiguration() {
        WriteConfiguration config = new CommonsConfiguration();
        Maps.fromProperties(SETTINGS).forEach((key, value) -> {
            if (!key.endsWith("string-configuration")) {
                config.set(key, value);
                config.set(
                        key.replace("index." + INDEX + ".", "index." + INDEX2 + "."),
                        key.endsWith("index-name") ? value + "2" : value);
            }
        });
        return config;
    }

    @Override
    public boolean supportsLuceneStyleQueries() {
        return true;
    }

    @Override
    public boolean supportsWildcardQuery() {
        return true;
    }

    @Override
    public boolean supportsGeoPointExistsQuery() {
        return true;
    }

    @Override
    public boolean supportsGeoShapePrefixTreeMapping() {
        return true;
    }

    @Override
    protected boolean supportsCollections() {
        return true;
    }
}
