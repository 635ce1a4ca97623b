package org.janusgraph.cdc.testkit.stack;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Loopback ports. */
public final class Ports {
    public static final String HOST = "127.0.0.1";

    // Below the ephemeral range, so that no outgoing connection takes the port of a server that is down.
    private static final int LIMIT = 32_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(20_000, 26_000));

    private Ports() {}

    /** A port that is free now, and that this JVM has not handed out before. */
    public static int free() {
        for (int port = NEXT.getAndIncrement(); port < LIMIT; port = NEXT.getAndIncrement()) {
            if (canBind(port)) {
                return port;
            }
        }
        throw new IllegalStateException("No free port below " + LIMIT);
    }

    public static boolean isListening(int port) {
        try (Socket socket = new Socket()) {
            socket.connect(address(port), 1000);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @SuppressWarnings("AddressSelection") // A literal has one address.
    public static InetSocketAddress address(int port) {
        return new InetSocketAddress(HOST, port);
    }

    private static boolean canBind(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(address(port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
