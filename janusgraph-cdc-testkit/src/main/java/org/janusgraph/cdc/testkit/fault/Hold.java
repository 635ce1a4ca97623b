package org.janusgraph.cdc.testkit.fault;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.janusgraph.cdc.testkit.stack.Unchecked;

/** One request kept back, to land late. It is delivered on release even if its client is long gone. */
public final class Hold {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final CompletableFuture<Request> held = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final CompletableFuture<Reply> delivered = new CompletableFuture<>();

    Hold() {}

    public boolean isHeld() {
        return held.isDone() && !released.isDone();
    }

    public Request awaitHeld() {
        return await(held, "No matching request arrived");
    }

    /** Delivers the request, after waiting for it if need be, and returns the server's reply. */
    public Reply release() {
        awaitHeld();
        letGo();
        return await(delivered, "The server did not answer the released request");
    }

    void letGo() {
        released.complete(true);
    }

    /** Only the first request is held, so that its retries and successors can overtake it. */
    Reply intercept(Request request, Function<Request, Reply> forward) {
        if (!held.complete(request)) {
            return forward.apply(request);
        }
        try {
            Unchecked.run(released::get);
            Reply reply = forward.apply(request);
            delivered.complete(reply);
            return reply;
        } catch (RuntimeException e) {
            delivered.completeExceptionally(e);
            throw e;
        }
    }

    private static <T> T await(CompletableFuture<T> future, String problem) {
        return Unchecked.get(() -> {
            try {
                return future.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                throw new AssertionError(problem + " within " + TIMEOUT, e);
            }
        });
    }
}
