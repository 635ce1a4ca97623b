package org.janusgraph.cdc.internal.graph;

import java.util.function.Consumer;
import org.janusgraph.core.schema.JanusGraphManagement;

/** Commits a change of schema. That takes an open graph, so a process without one opens it for the moment. */
public interface SchemaEditor {
    void manage(Consumer<JanusGraphManagement> change, Runnable whileStillOpen);
}
