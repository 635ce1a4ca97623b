package org.janusgraph.cdc.capture.segment;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
    @TempDir
    Path dir;

    @Test
    void formatVersion1IsReadAndWritten() throws IOException {
        Path file = Files.writeString(
                dir.resolve("segments.json"),
                "{\"version\":1,\"segments\":{\"a.log\":{\"position\":7,\"damaged\":true}}}");
        JsonNode before = new ObjectMapper().readTree(file.toFile());

        try (Ledger ledger = new Ledger(dir)) {
            assertThat(ledger.get("a.log")).isEqualTo(new Ledger.Entry(7, true));
        }

        assertThat(new ObjectMapper().readTree(file.toFile())).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"version\":1,\"segments\":{\"a.log\":{\"position\":7"})
    void fileCutShortByAPowerFailureMeansAReplay(String text) throws IOException {
        Files.writeString(dir.resolve("segments.json"), text);

        try (Ledger ledger = new Ledger(dir)) {
            assertThat(ledger.get("a.log").position()).isZero();
        }
    }
}
