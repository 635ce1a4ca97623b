package org.janusgraph.cdc.common.kafka;

import com.google.common.base.Throwables;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.janusgraph.cdc.common.CdcConfigurationException;

/** What it takes to tell a user which setting of a Kafka client is wrong. */
public final class KafkaSettings {
    private KafkaSettings() {}

    public static Set<String> producerKeys() {
        return ProducerConfig.configNames();
    }

    /** It has no cause, because Kafka's complaint about a JAAS line quotes the password in it. */
    public static CdcConfigurationException refused(String settings, RuntimeException failure) {
        Throwable cause = Throwables.getRootCause(failure);
        boolean jaas = Stream.of(cause.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
        return new CdcConfigurationException(
                "Check " + settings + ": " + (jaas ? "sasl.jaas.config is malformed." : cause.getMessage()));
    }
}
