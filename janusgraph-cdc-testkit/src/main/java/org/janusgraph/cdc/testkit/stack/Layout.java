package org.janusgraph.cdc.testkit.stack;

/** Which servers a stack has. All but the standard ones need the Maven profile {@code wide}. */
public enum Layout {
    /** One node of Cassandra 5.0, Kafka and Elasticsearch 7.10. */
    STANDARD,
    /** Three Cassandra nodes that each hold everything, with a capture on each. */
    CLUSTER,
    /** The standard ones, for a test that adds a node. */
    GROWING,
    /** It runs on the JDK that {@code JAVA11_HOME} names. */
    CASSANDRA_4,
    OPENSEARCH,
    /** It needs Docker. */
    ELASTICSEARCH_8,
    /** Solr beside the standard ones. */
    SOLR;

    public int nodes() {
        return this == CLUSTER ? 3 : 1;
    }
}
