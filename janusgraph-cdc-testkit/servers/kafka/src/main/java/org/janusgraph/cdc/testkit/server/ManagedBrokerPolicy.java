package org.janusgraph.cdc.testkit.server;

import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** A managed service's rules, for the topics whose names ask for them. */
public final class ManagedBrokerPolicy implements CreateTopicPolicy, AlterConfigPolicy {
    private static final int MAX_RECORD_BYTES = 2 << 20;

    @Override
    public void validate(CreateTopicPolicy.RequestMetadata request) {
        if (request.topic().endsWith(".forbidden")) {
            throw new PolicyViolationException("No topic may have this name");
        }
        limit(request.topic(), request.configs());
    }

    @Override
    public void validate(AlterConfigPolicy.RequestMetadata request) {
        limit(request.resource().name(), request.configs());
    }

    private static void limit(String topic, Map<String, String> configs) {
        if (topic.contains("managedbroker")
                && Integer.parseInt(configs.getOrDefault("max.message.bytes", "0")) > MAX_RECORD_BYTES) {
            throw new PolicyViolationException("max.message.bytes must not be above " + MAX_RECORD_BYTES);
        }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
