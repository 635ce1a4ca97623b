package org.janusgraph.cdc.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.janusgraph.cdc.testkit.stack.Classpaths;
import org.junit.jupiter.api.Test;

/** The docs say what the files beside them do. */
class DocsTest {
    @Test
    void readmeEmbedsTheWorkerAsTheExampleDoes() throws IOException {
        String snippet = StringUtils.substringBetween(read("README.md"), "```java\n", "```");

        assertThat(read("examples/embedded-worker/src/main/java/example/Books.java"))
                .containsIgnoringWhitespaces(snippet);
    }

    @Test
    void runbookHasAnEntryForEachAlert() throws IOException {
        String[] alerts = StringUtils.substringsBetween(read("deploy/alerts.yml"), "- alert: ", "\n");

        assertThat(read("docs/runbook.md").lines().toList())
                .containsAll(Stream.of(alerts).map(alert -> "### " + alert).toList());
    }

    private static String read(String file) throws IOException {
        return Files.readString(Classpaths.root().resolve(file));
    }
}
