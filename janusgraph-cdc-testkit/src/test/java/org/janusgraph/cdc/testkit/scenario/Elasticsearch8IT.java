package org.janusgraph.cdc.testkit.scenario;

import org.janusgraph.cdc.testkit.stack.Layout;
import org.janusgraph.cdc.testkit.stack.On;
import org.junit.jupiter.api.Tag;

@Tag("containers")
@On(Layout.ELASTICSEARCH_8)
class Elasticsearch8IT extends ElasticsearchIT {}
