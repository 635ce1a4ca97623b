package org.janusgraph.cdc.testkit.server;

import java.util.concurrent.CountDownLatch;
import org.apache.solr.client.solrj.embedded.JettySolrRunner;

/** {@code SolrMain <home> <port>}. The runner listens on loopback. */
public final class SolrMain {
    private SolrMain() {}

    public static void main(String[] args) throws Exception {
        new JettySolrRunner(args[0], "/solr", Integer.parseInt(args[1])).start();
        new CountDownLatch(1).await();
    }
}
