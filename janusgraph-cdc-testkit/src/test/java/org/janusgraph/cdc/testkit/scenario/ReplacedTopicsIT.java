package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.common.config.ConfigResource;
import org.janusgraph.cdc.inspect.WorkerSetup;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.janusgraph.cdc.testkit.stack.Poll;
import org.junit.jupiter.api.Test;

/** Topics that are deleted or cut short while they are written to. */
class ReplacedTopicsIT extends Scenario {
    @Test
    void captureMakesADeletedTopicAgainAndSignalsTheLoss() {
        openWithSchema(Mode.CDC_ONLY);
        fixture.awaitCaptured();

        delete(fixture.topic());
        addVertex("name", "Ada");

        eventually(() -> assertThat(new RawTopic(fixture).losses()).isNotEmpty());
        assertThat(fixture.endOffsets()).hasSize(12);
        assertThat(setting(fixture.topic(), "max.message.bytes")).isEqualTo("30000000");
    }

    @Test
    void captureRemembersOverARestartWhatATruncatedPartitionHad() throws IOException {
        fixture.createTopic(1);
        openWithSchema(Mode.CDC_ONLY);
        fixture.awaitCaptured();
        // The ledger is saved once a second.
        Poll.sleep(Duration.ofMillis(1_100));
        fixture.awaitCaptured();
        Poll.sleep(Duration.ofMillis(200));
        stack.capture().kill();
        stack.kafka().kill();
        // What a follower that was behind has, when it is made the leader.
        Path log = stack.workDir().resolve("kafka/data/" + fixture.topic() + "-0/" + "0".repeat(20) + ".log");
        try (FileChannel file = FileChannel.open(log, StandardOpenOption.WRITE)) {
            file.truncate(file.size() / 2);
        }
        stack.startStoppedServers();

        addVertex("name", "Ada");

        eventually(() -> assertThat(new RawTopic(fixture).losses())
                .singleElement()
                .asString()
                .contains("had acknowledged"));
    }

    @Test
    void deadLetterAndFeedTopicsComeBackWithTheirSettings() {
        openWithSchema(Mode.CDC_ONLY);
        String letters = WorkerSetup.load(workerProperties(Map.of(), Map.of()))
                .settings()
                .deadLetterTopic();
        String feed = fixture.keyspace() + ".feed";
        embedWorker();
        command(
                "feed",
                workerProperties(Map.of(), Map.of("cdc.feed.topic", feed)).toString());

        for (int round = 0; round < 2; round++) {
            addVertex("name", "x".repeat(40_000));
            eventually(() -> assertThat(List.of(letters, feed))
                    .noneMatch(topic -> new RawTopic(fixture).read(topic).isEmpty()));
            assertThat(setting(letters, "cleanup.policy")).isEqualTo("compact");
            assertThat(setting(feed, "max.message.bytes")).isEqualTo("30000000");
            fixture.awaitConsumed(PATIENCE);
            if (round == 0) {
                delete(letters);
                delete(feed);
            }
        }
    }

    private void delete(String topic) {
        Futures.getUnchecked(stack.admin().deleteTopics(List.of(topic)).all());
    }

    private String setting(String topic, String name) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        Config config = Futures.getUnchecked(
                        stack.admin().describeConfigs(List.of(resource)).all())
                .get(resource);
        return config.get(name).value();
    }
}
