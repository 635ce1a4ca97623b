package org.janusgraph.cdc.testkit.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.apache.http.ssl.SSLContexts;
import org.janusgraph.cdc.testkit.stack.Credentials;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.janusgraph.cdc.testkit.stack.Ports;
import org.janusgraph.cdc.testkit.stack.Unchecked;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of Elasticsearch on loopback, records every request, and misbehaves on demand. Faults add up: a
 * request passes through each one that matches, in the order they were added, until {@link #reset()}.
 */
public final class HttpFaultProxy implements AutoCloseable {
    static {
        // Otherwise every reply waits 40 ms for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private record Fault(Predicate<Request> matches, Interceptor interceptor) {}

    private final int port = Ports.free();
    private final Wire wire;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Fault> faults = new CopyOnWriteArrayList<>();
    private final List<Hold> holds = new CopyOnWriteArrayList<>();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private @Nullable HttpServer listener;

    private final @Nullable SSLContext tls;

    private HttpFaultProxy(int serverPort, @Nullable SSLContext tls) {
        this.tls = tls;
        wire = new Wire(serverPort);
    }

    public static HttpFaultProxy start(int serverPort) {
        HttpFaultProxy proxy = new HttpFaultProxy(serverPort, null);
        proxy.acceptConnections();
        return proxy;
    }

    /** With TLS and basic authentication, as is usual in front of the open-source build, which has neither. */
    public static HttpFaultProxy startSecure(int serverPort, Credentials credentials) {
        char[] password = credentials.password().toCharArray();
        HttpFaultProxy proxy = new HttpFaultProxy(
                serverPort,
                Unchecked.get(() -> SSLContexts.custom()
                        .loadKeyMaterial(credentials.store().toFile(), password, password)
                        .build()));
        String expected = "Basic "
                + Base64.getEncoder().encodeToString((Credentials.USER + ":" + credentials.password()).getBytes(UTF_8));
        proxy.intercept(
                request -> !List.of(expected).equals(request.headers().get("authorization")),
                (request, forward) ->
                        new Reply(401, Map.of("www-authenticate", List.of("Basic realm=\"search\"")), ""));
        proxy.acceptConnections();
        return proxy;
    }

    private HttpServer newServer() throws IOException {
        if (tls == null) {
            return HttpServer.create(Ports.address(port), 0);
        }
        HttpsServer server = HttpsServer.create(Ports.address(port), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        return server;
    }

    public int port() {
        return port;
    }

    /** The setting that sends a graph's index traffic through this proxy. */
    public Map<String, Object> graphOverrides() {
        return Map.of("index.search.hostname", Ports.HOST + ":" + port);
    }

    /** In order of arrival, whether or not they were delivered. */
    public List<Request> requests() {
        return List.copyOf(requests);
    }

    public void clearRequests() {
        requests.clear();
    }

    public void intercept(Predicate<Request> matches, Interceptor interceptor) {
        faults.add(new Fault(matches, interceptor));
    }

    /** Keeps back the first request that matches. Later ones pass. */
    public Hold hold(Predicate<Request> matches) {
        Hold hold = new Hold();
        holds.add(hold);
        intercept(matches, hold::intercept);
        return hold;
    }

    /** Answers with an error, and delivers nothing. */
    public void respond(Predicate<Request> matches, int status) {
        intercept(matches, (request, forward) -> Reply.error(status));
    }

    /** Delivers every request late. */
    public void delay(Duration delay) {
        intercept(request -> true, (request, forward) -> {
            Poll.sleep(delay);
            return forward.apply(request);
        });
    }

    /** Fails the chosen items of every bulk request with that status, and delivers the others. */
    public void failBulkItems(Predicate<BulkItem> chosen, int status) {
        intercept(Request::isBulk, new BulkItemFailures(chosen, status));
    }

    /** Closes the port and every open connection. Held requests stay held. */
    public synchronized void refuseConnections() {
        if (listener != null) {
            listener.stop(0);
            listener = null;
        }
    }

    public synchronized void acceptConnections() {
        if (listener == null) {
            HttpServer server = Unchecked.get(this::newServer);
            server.createContext("/", this::serve);
            server.setExecutor(threads);
            server.start();
            listener = server;
        }
    }

    /** Ends every fault and lets held requests go. The record of requests stays. */
    public void reset() {
        faults.clear();
        holds.forEach(Hold::letGo);
        holds.clear();
        acceptConnections();
    }

    /** Drops the requests that are still held, which could otherwise recreate a deleted index. */
    @Override
    public void close() {
        refuseConnections();
        threads.shutdownNow();
    }

    /** The JDK's server closes the connection when this throws, which is how a dead server should look. */
    private void serve(HttpExchange exchange) throws IOException {
        Request request = Wire.read(exchange);
        requests.add(request);
        Wire.write(exchange, pass(request, List.copyOf(faults)));
    }

    private Reply pass(Request request, List<Fault> remaining) {
        if (remaining.isEmpty()) {
            return wire.forward(request);
        }
        Fault first = remaining.get(0);
        List<Fault> rest = remaining.subList(1, remaining.size());
        return first.matches().test(request)
                ? first.interceptor().handle(request, forwarded -> pass(forwarded, rest))
                : pass(request, rest);
    }
}
