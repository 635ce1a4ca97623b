package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import org.janusgraph.cdc.testkit.stack.Layout;
import org.janusgraph.cdc.testkit.stack.On;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
@On(Layout.OPENSEARCH)
class OpenSearchIT extends ElasticsearchIT {
    @Test
    void serverIsReallyOpenSearch() {
        assertThat(stack.search()
                        .request("GET", "/_nodes", null)
                        .path("nodes")
                        .findPath("version")
                        .asText())
                .startsWith("2.19.");
    }
}
