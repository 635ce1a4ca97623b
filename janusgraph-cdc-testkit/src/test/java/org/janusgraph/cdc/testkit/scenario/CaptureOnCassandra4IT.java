package org.janusgraph.cdc.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import org.janusgraph.cdc.testkit.stack.Layout;
import org.janusgraph.cdc.testkit.stack.On;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
@On(Layout.CASSANDRA_4)
class CaptureOnCassandra4IT extends CaptureIT {
    @Test
    void nodeIsReallyOfThatRelease() {
        assertThat(stack.cql()
                        .execute("SELECT release_version FROM system.local")
                        .one()
                        .getString(0))
                .startsWith("4.1.");
    }
}
