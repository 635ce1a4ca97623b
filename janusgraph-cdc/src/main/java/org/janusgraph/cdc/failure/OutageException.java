package org.janusgraph.cdc.failure;

import org.apache.commons.lang3.exception.ExceptionUtils;

/** A server is down, slow or overloaded. The same work will succeed later. */
public final class OutageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String server;

    public OutageException(String server, String problem) {
        super(problem);
        this.server = server;
    }

    public OutageException(String server, Throwable cause) {
        super(ExceptionUtils.getRootCauseMessage(cause), cause);
        this.server = server;
    }

    public String server() {
        return server;
    }
}
