package org.janusgraph.cdc.testkit.server;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.testcontainers.elasticsearch.ElasticsearchContainer;

/** {@code ContainerMain <port>}. Testcontainers removes the container when this JVM ends, by SIGKILL too. */
public final class ContainerMain {
    private ContainerMain() {}

    public static void main(String[] args) throws InterruptedException {
        try (ElasticsearchContainer container =
                new ElasticsearchContainer("docker.elastic.co/elasticsearch/elasticsearch:8.15.3")) {
            container
                    .withEnv("xpack.security.enabled", "false")
                    .withEnv("action.destructive_requires_name", "false")
                    .withEnv("cluster.routing.allocation.disk.threshold_enabled", "false")
                    .setPortBindings(List.of("127.0.0.1:" + args[0] + ":9200"));
            container.start();
            new CountDownLatch(1).await();
        }
    }
}
