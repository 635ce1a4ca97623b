package org.janusgraph.cdc.common;

import com.google.common.base.Throwables;
import java.util.stream.Stream;

/** Words for a Kafka client that could not be made. */
public final class KafkaErrors {
    private KafkaErrors() {}

    /** It has no cause, because Kafka's complaint about a JAAS line quotes the password in it. */
    public static CdcConfigurationException refused(String settings, RuntimeException failure) {
        Throwable cause = Throwables.getRootCause(failure);
        boolean jaas = Stream.of(cause.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
        return new CdcConfigurationException(
                "Check " + settings + ": " + (jaas ? "sasl.jaas.config is malformed." : cause.getMessage()));
    }
}
