package org.janusgraph.cdc.capture.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureSettingsTest {
    private static final String REQUIRED = "cassandra.config=cassandra.yaml\nkafka.producer.bootstrap.servers=h:1\n";

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "topic.prefx=a|Did you mean topic.prefix?",
                "kafka.producer.lingr.ms=1|Did you mean kafka.producer.linger.ms?",
                "kafka.producer.acks=1|kafka.producer.acks can only be all",
                "snapshot.mode=INITIAL|snapshot.mode can only be never",
                "http.port=eighty|http.port must be a whole number",
                "cassandra.config=|cassandra.config is empty",
                "kafka.producer.ssl.key.password=${env:NO_SUCH_VARIABLE}|env:NO_SUCH_VARIABLE, which is not set"
            })
    void badSettingIsNamed(String line, String message) {
        assertThatThrownBy(() -> load(REQUIRED + line))
                .isInstanceOf(CdcConfigurationException.class)
                .hasMessageContaining(message);
    }

    @Test
    void stockConnectorsFileIsTakenAsWindowsSavesIt() throws IOException {
        Files.writeString(dir.resolve("secret"), "p${env:HOME}\n");
        CaptureSettings settings = load("\uFEFF"
                + (REQUIRED
                                + "connector.name=a\nsnapshot.mode=NEVER\noffset.flush.interval.ms=1000\ntopic.prefix=mine\n"
                                + "kafka.producer.ssl.key.password=${file:UTF-8:secret}\n")
                        .replace("\n", " \r\n"));

        assertThat(settings.connector().getLogicalName()).isEqualTo("mine");
        assertThat(settings.connector().getKafkaConfigs()).containsEntry("ssl.key.password", "p${env:HOME}");
        assertThat(settings.path(CaptureSettings.CASSANDRA_CONFIG)).contains(dir.resolve("cassandra.yaml"));
    }

    @Test
    void referenceListsEveryDefault() throws IOException {
        String reference = Files.readString(Path.of("../docs/capture.md"));

        CaptureSettings.ALL.stream()
                .filter(setting -> setting.defaultValue() != null && !setting.isFixed())
                .forEach(setting ->
                        assertThat(reference).contains("| `" + setting + "` | `" + setting.defaultValue() + "`"));
    }

    private CaptureSettings load(String text) throws IOException {
        return new CaptureSettings(Files.writeString(dir.resolve("capture.properties"), text));
    }
}
