package org.janusgraph.cdc.testkit.server;

import io.debezium.connector.cassandra.CassandraConnectorTask;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** The stock standalone connector, with its HTTP port on loopback. */
public final class DebeziumMain {
    private DebeziumMain() {}

    public static void main(String[] args) {
        try {
            bindLoopbackByDefault();
            CassandraConnectorTask.main(args);
        } catch (Throwable e) {
            // Its threads would keep a failed connector looking alive.
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /**
     * The connector gives Jetty a port and no host, and has no setting for one. So this JVM's cached "any local
     * address" is replaced. That needs java.net opened, and JDK 17, which Cassandra's classes need anyway.
     */
    private static void bindLoopbackByDefault() throws ReflectiveOperationException {
        Field implementation = InetAddress.class.getDeclaredField("impl");
        implementation.setAccessible(true);
        Object addresses = implementation.get(null);
        Field anyLocalAddress = addresses.getClass().getDeclaredField("anyLocalAddress");
        anyLocalAddress.setAccessible(true);
        anyLocalAddress.set(addresses, InetAddress.getLoopbackAddress());
        if (!new InetSocketAddress(0).getAddress().isLoopbackAddress()) {
            throw new IllegalStateException("Cannot keep the connector's HTTP port on loopback on this JDK");
        }
    }
}
