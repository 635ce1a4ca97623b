package org.janusgraph.cdc.internal.storage;

import java.util.List;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;

/** The storage port: one graph's tables in its storage back end. Any method may throw {@link OutageException}. */
public interface Storage {
    /** What tells the graph from others that share its index server: on Cassandra, its keyspace. */
    String graphName();

    /** What to call the back end in a message. */
    String serverName();

    /** @param name JanusGraph's name for the store, such as {@code edgestore} */
    CellTable table(String name);

    /** For the few small writes, which need no faster path. */
    KeyColumnValueStoreManager manager();

    /** The options of a {@link #manager} transaction that sees every finished write. */
    Configuration consistentTransaction();

    /** The other graphs that the same connection can read. */
    List<Storage> otherGraphs();
}
