package org.janusgraph.cdc.testkit.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.testkit.fault.HttpFaultProxy;
import org.janusgraph.cdc.testkit.stack.ChildJvm;
import org.janusgraph.cdc.testkit.stack.Commands;
import org.janusgraph.cdc.testkit.stack.Connector;
import org.janusgraph.cdc.testkit.stack.Credentials;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** TLS and passwords on every client, with secrets that come from outside the files and go nowhere else. */
class SecurityIT extends Scenario {
    private static final String JAAS = "org.apache.kafka.common.security.plain.PlainLoginModule required username=\""
            + Credentials.USER + "\" password=%s;";

    private final List<ChildJvm> processes = new ArrayList<>();

    @AfterEach
    void restoreCapture() {
        stack.restartCapture(Connector.OURS, Map.of());
    }

    @Test
    @Tag("slow")
    void everyClientConnectsSecurelyAndNoSecretShows() throws IOException {
        String password = stack.credentials().password();
        openWithSchema(Mode.CDC_ONLY);
        HttpFaultProxy search =
                closeLater(HttpFaultProxy.startSecure(stack.elasticsearch().port(), stack.credentials()));
        Map<String, Object> graphSettings = new HashMap<>(search.graphOverrides());
        Map.of(
                        "ssl.enabled",
                        true,
                        "ssl.truststore.location",
                        stack.credentials().store(),
                        "ssl.truststore.password",
                        "${env:SECRET}",
                        "http.auth.type",
                        "basic",
                        "http.auth.basic.username",
                        Credentials.USER,
                        "http.auth.basic.password",
                        "${env:SECRET}")
                .forEach((key, value) -> graphSettings.put("index.search.elasticsearch." + key, value));
        String fromFile = "${file:UTF-8:" + Files.writeString(newLog(), password + "\n") + "}";
        stack.restartCapture(Connector.OURS, kafka("kafka.producer.", "kafka.producer.bootstrap.servers", fromFile));
        Map<String, String> settings = kafka("cdc.consumer.", "cdc.bootstrap-servers", "${env:SECRET}");
        settings.put("cdc.feed.topic", fixture.keyspace() + "-feed");
        String file = workerProperties(graphSettings, settings).toString();

        start(password, "run", file);
        start(password, "feed", file);
        Object ada = addVertex("name", "Ada");
        addVertex("name", "x".repeat(40_000));
        fixture.awaitConsumed(PATIENCE);

        assertThat(document("people", ada).path("name").asText()).isEqualTo("Ada");
        eventually(() -> assertThat(new RawTopic(fixture).read(fixture.keyspace() + "-feed"))
                .anyMatch(record -> new String(record.value(), UTF_8).contains("Ada")));
        assertThat(finish(0, password, "doctor", file)).doesNotContain("FAIL");
        assertThat(finish(1, password, "status", file)).contains("people: 1 documents, 1 dead letters");
        settings.put("cdc.consumer.sasl.jaas.config", JAAS.formatted("\"wrong ${env:SECRET}\""));
        assertThat(finish(
                        2,
                        password,
                        "run",
                        workerProperties(graphSettings, settings).toString()))
                .contains("Kafka turned the worker away");
        settings.put("cdc.consumer.sasl.jaas.config", JAAS.formatted("a b${env:SECRET}"));
        assertThat(finish(
                        2,
                        password,
                        "dead-letters",
                        workerProperties(graphSettings, settings).toString()))
                .contains("sasl.jaas.config is malformed");
        assertThat(Lists.transform(processes, ChildJvm::output))
                .noneMatch(output -> output.contains(password) || output.contains("xxxx"));
        assertThat(stack.capture().output()).doesNotContain(password);
    }

    private Map<String, String> kafka(String prefix, String serversKey, String secret) {
        return new HashMap<>(Map.of(
                serversKey,
                stack.secureBootstrapServers(),
                prefix + "security.protocol",
                "SASL_SSL",
                prefix + "sasl.mechanism",
                "PLAIN",
                prefix + "sasl.jaas.config",
                JAAS.formatted('"' + secret + '"'),
                prefix + "ssl.truststore.location",
                stack.credentials().store().toString(),
                prefix + "ssl.truststore.password",
                secret));
    }

    private ChildJvm start(String secret, String... args) {
        ChildJvm process = closeLater(Commands.janusgraphCdc(newLog(), args)
                .environment("SECRET", secret)
                .start());
        processes.add(process);
        return process;
    }

    private String finish(int exitCode, String secret, String... args) {
        ChildJvm process = start(secret, args);
        assertThat(process.awaitExit(PATIENCE)).as(process.output()).isEqualTo(exitCode);
        return process.output();
    }
}
