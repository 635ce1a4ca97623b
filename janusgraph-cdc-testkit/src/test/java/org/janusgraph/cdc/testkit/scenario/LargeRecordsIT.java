package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.BaseEncoding;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.cdc.CdcFeed;
import org.janusgraph.cdc.testkit.stack.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Changes that do not fit into a Kafka record. */
class LargeRecordsIT extends Scenario {
    @Test
    void onAManagedBrokerTheyReachTheIndexWithNoRepair() {
        openWithSchema(Mode.CDC_ONLY);
        Vertex ada = graph.addVertex("tags", words(4_000_000));
        ada.addEdge("knows", graph.addVertex("photo", noise(1_200_000)), "weight", 1.0, "photo", noise(3_000_000));
        graph.tx().commit();
        embedWorker();

        assertIndexEqualsGraph();
        RawTopic topic = new RawTopic(fixture);
        assertThat(topic.losses()).isEmpty();
        assertThat(topic.read()).anyMatch(record -> record.value().length > 1_200_000);

        List<JsonNode> events = new CopyOnWriteArrayList<>();
        closeLater(CdcFeed.start(graph, workerConfiguration(Map.of()), event -> events.add(event.tree())));
        eventually(() -> assertThat(events)
                .filteredOn(event -> event.path("type").asText().equals("gap"))
                .extracting(event -> event.at("/event/uid").asText())
                .containsExactly(ada.id().toString(), ada.id().toString()));
    }

    @Test
    void eventThatTheFeedsTopicCannotTakeBecomesAGap() {
        openWithSchema(Mode.CDC_ONLY);
        Object large = addVertex("photo", noise(3_000_000));
        addVertex("name", "Ada");
        String feed = fixture.keyspace() + ".managedbroker";

        command(
                "feed",
                workerProperties(Map.of(), Map.of("cdc.feed.topic", feed)).toString());

        eventually(() -> assertThat(new RawTopic(fixture).read(feed))
                .extracting(RawTopic::value)
                .anyMatch(event -> event.at("/event/value").asText().equals("Ada"))
                .anyMatch(event -> event.path("type").asText().equals("gap")
                        && event.at("/event/uid").asText().equals(large.toString())));
    }

    @Test
    @Tag("slow")
    void noMutationThatCassandraTakesStopsCapture() {
        closeLater(() -> stack.restartCassandra(Map.of()));
        stack.restartCassandra(Map.of(
                "commitlog_segment_size", "512MiB",
                "commitlog_total_space", "4GiB",
                "native_transport_max_frame_size", "256MiB",
                "native_transport_max_request_data_in_flight", "1GiB",
                "native_transport_max_request_data_in_flight_per_ip", "1GiB",
                "write_request_timeout", "60s"));
        openWithSchema(Mode.CDC_ONLY, Map.of("storage.cql.request-timeout", 60_000));
        int logged = stack.capture().output().length();

        for (int megabytes : List.of(22, 22, 60)) {
            addVertex("name", megabytes + " MB", "photo", noise(megabytes * 1_000_000));
        }
        Vertex large =
                graph.addVertex("photo", noise(22_000_000), "video", noise(22_000_000), "sound", noise(22_000_000));
        graph.tx().commit();
        fixture.awaitCaptured();
        assertThat(new RawTopic(fixture).losses()).isEmpty();

        change(large.id(), vertex -> {
            vertex.property("film", noise(60_000_000));
            vertex.property("sequel", noise(60_000_000));
        });
        fixture.awaitCaptured();
        assertThat(new RawTopic(fixture).losses()).singleElement().asString().contains("64 MiB");
        assertThat(stack.capture().output().substring(logged)).doesNotContain("OutOfMemory");
        graph.close();
    }

    /** It does not compress to fit. */
    private static String words(int length) {
        return BaseEncoding.base32().withSeparator(" ", 200).encode(noise(length * 5 / 8));
    }
}
