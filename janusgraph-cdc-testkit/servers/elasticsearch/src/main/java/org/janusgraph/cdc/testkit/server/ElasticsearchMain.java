package org.janusgraph.cdc.testkit.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.elasticsearch.analysis.common.CommonAnalysisPlugin;
import org.elasticsearch.common.logging.LogConfigurator;
import org.elasticsearch.common.settings.Settings;
import org.elasticsearch.env.Environment;
import org.elasticsearch.index.reindex.ReindexPlugin;
import org.elasticsearch.ingest.common.IngestCommonPlugin;
import org.elasticsearch.node.InternalSettingsPreparer;
import org.elasticsearch.node.Node;
import org.elasticsearch.painless.PainlessPlugin;
import org.elasticsearch.transport.Netty4Plugin;

/** One node with its modules taken from the classpath. The cluster runner's own main only accepts ports below 9300. */
public final class ElasticsearchMain extends Node {
    private ElasticsearchMain(Environment environment) {
        super(
                environment,
                List.of(
                        Netty4Plugin.class,
                        PainlessPlugin.class,
                        GeoShapePlugin.class,
                        CommonAnalysisPlugin.class,
                        IngestCommonPlugin.class,
                        ReindexPlugin.class),
                true);
    }

    /** The one argument is the folder that holds {@code elasticsearch.yml} and {@code log4j2.properties}. */
    public static void main(String[] args) throws Exception {
        Settings home = Settings.builder().put("path.home", args[0]).build();
        Environment environment =
                InternalSettingsPreparer.prepareEnvironment(home, Map.of(), Path.of(args[0]), () -> "node");
        LogConfigurator.registerErrorListener();
        LogConfigurator.configure(environment);
        Node node = new ElasticsearchMain(environment);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> shutDown(node)));
        node.start();
        new CountDownLatch(1).await();
    }

    private static void shutDown(Node node) {
        try {
            node.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
