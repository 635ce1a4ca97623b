package org.janusgraph.cdc.testkit.stack;

import java.nio.file.Path;

/** A Cassandra node and the capture beside it. */
public record Node(Server cassandra, Server capture, Path cdcRaw) {}
