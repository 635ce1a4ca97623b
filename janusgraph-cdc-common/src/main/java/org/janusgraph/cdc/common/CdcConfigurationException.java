package org.janusgraph.cdc.common;

/** Something that the user must change before the worker can run. The message alone says what. */
public final class CdcConfigurationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CdcConfigurationException(String message) {
        super(message);
    }

    public CdcConfigurationException(String message, Throwable cause) {
        super(message, cause);
    }
}
