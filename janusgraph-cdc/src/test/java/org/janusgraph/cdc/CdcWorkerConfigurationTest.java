package org.janusgraph.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.common.settings.Setting;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CdcWorkerConfigurationTest {
    private static final CdcWorkerConfiguration VALID =
            CdcWorkerConfiguration.of("localhost:9092", "cassandra.ks.edgestore");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cdc.worker-thread|2|Did you mean cdc.worker-threads?",
                "cdc.bootstrap.servers|x:1|Did you mean cdc.bootstrap-servers?",
                "cdc.consumer.max.poll.intervall.ms|1|Did you mean cdc.consumer.max.poll.interval.ms?",
                "cdc.worker-threads|0|from 1 to 256, but is '0'",
                "cdc.poll-timeout-ms|soon|must be a whole number",
                "cdc.retry.max-wait-ms|50|must not be above cdc.retry.max-wait-ms",
                "cdc.group-id|' '|cdc.group-id is empty",
                "cdc.topics|,|names no topic",
                "cdc.topics|a b|not a Kafka topic name",
                "cdc.dead-letter-topic|cassandra.ks.edgestore|must not be one of cdc.topics",
                "cdc.consumer.enable.auto.commit|true|could lose changes",
                "cdc.consumer.auto.offset.reset|latest|could lose changes",
                "cdc.consumer.fetch.min.bytes|many|fetch.min.bytes",
                "cdc.decoder|java.lang.String|must name a CdcEventDecoder"
            })
    void badSettingIsNamed(String key, String value, String message) {
        assertThatThrownBy(() -> VALID.with(key, value))
                .isInstanceOf(CdcConfigurationException.class)
                .hasMessageContaining(message);
    }

    @Test
    void missingSettingIsNamed() {
        assertThatThrownBy(() -> CdcWorkerConfiguration.of(Map.of("cdc.topics", "t")))
                .hasMessage("The required setting cdc.bootstrap-servers is missing.");
        assertThatThrownBy(VALID::graphConfig).hasMessage("The required setting cdc.graph-config is missing.");
    }

    @Test
    void staticMemberIdCannotBeSharedByThreads() {
        CdcWorkerConfiguration one = VALID.with("cdc.consumer.group.instance.id", "a");
        assertThatThrownBy(() -> one.with("cdc.worker-threads", "2")).hasMessageContaining("each thread is a consumer");
    }

    @Test
    void fileAsWindowsSavesItReadsLikeACleanOne(@TempDir Path dir) throws IOException {
        Path file = Files.writeString(
                dir.resolve("cdc.properties"),
                "\uFEFFcdc.graph-config = graph.properties \r\ncdc.bootstrap-servers=h:1\r\ncdc.topics=a, b \r\ncdc.worker-threads=3\t\r\n");

        CdcWorkerConfiguration read = CdcWorkerConfiguration.load(file);
        assertThat(read.graphConfig()).isEqualTo(dir.resolve("graph.properties"));
        assertThat(read.settings().topics()).containsExactly("a", "b");
        assertThat(read.settings().number(WorkerSettings.WORKER_THREADS)).isEqualTo(3);
    }

    @Test
    void referenceListsEverySettingWithItsDefault() throws IOException {
        String reference = Files.readString(Path.of("../docs/configuration.md"));
        for (Setting setting : WorkerSettings.ALL) {
            assertThat(reference)
                    .contains("| `" + setting.key() + "` | "
                            + (setting.defaultValue() == null ? "" : "`" + setting.defaultValue() + "`"));
        }
    }
}
