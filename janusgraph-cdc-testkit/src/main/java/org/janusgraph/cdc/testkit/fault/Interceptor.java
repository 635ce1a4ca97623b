package org.janusgraph.cdc.testkit.fault;

import java.util.function.Function;

/** Decides what becomes of a request. If it throws, the client's connection is closed with no reply. */
public interface Interceptor {
    /** {@code forward} delivers a request to the server. It may be called with another request, or not at all. */
    Reply handle(Request request, Function<Request, Reply> forward);
}
