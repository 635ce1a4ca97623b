package org.janusgraph.cdc.testkit.server;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.opensearch.analysis.common.CommonAnalysisPlugin;
import org.opensearch.common.logging.LogConfigurator;
import org.opensearch.common.settings.Settings;
import org.opensearch.env.Environment;
import org.opensearch.node.InternalSettingsPreparer;
import org.opensearch.node.Node;
import org.opensearch.painless.PainlessPlugin;
import org.opensearch.transport.Netty4Plugin;

/** One node with its modules taken from the classpath. */
public final class OpenSearchMain extends Node {
    private OpenSearchMain(Environment environment) {
        super(environment, List.of(Netty4Plugin.class, PainlessPlugin.class, CommonAnalysisPlugin.class), true);
    }

    /** The one argument is the folder that holds {@code elasticsearch.yml} and {@code log4j2.properties}. */
    public static void main(String[] args) throws Exception {
        Path home = Path.of(args[0]);
        Settings settings = Settings.builder()
                .loadFromPath(home.resolve("elasticsearch.yml"))
                .put("path.home", args[0])
                // JanusGraph 1.1.0 refuses a major version of 2.
                .put("compatibility.override_main_response_version", true)
                .build();
        Environment environment = InternalSettingsPreparer.prepareEnvironment(settings, Map.of(), home, () -> "node");
        LogConfigurator.registerErrorListener();
        LogConfigurator.configure(environment);
        new OpenSearchMain(environment).start();
        new CountDownLatch(1).await();
    }
}
