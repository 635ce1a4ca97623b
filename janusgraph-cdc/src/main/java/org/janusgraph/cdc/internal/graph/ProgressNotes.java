package org.janusgraph.cdc.internal.graph;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.janusgraph.cdc.internal.runtime.Environment;

/**
 * What the workers last saw of the topics and indexes, kept in the graph's storage so that it is restored or dropped
 * with the graph. Its cells are a stored format, described in docs/guarantee.md.
 */
public final class ProgressNotes {
    private static final String ROW = "cdc-progress-1";

    private final Environment environment;
    private final SystemTable table;

    public ProgressNotes(Environment environment, SystemTable table) {
        this.environment = environment;
        this.table = table;
    }

    public Map<String, String> read() {
        return table.read(ROW);
    }

    public void write(String name, String value) {
        table.write(ROW, Map.of(name, value), environment.now());
    }

    /** Sets these to the present time in epoch milliseconds, and returns that. Only a restore can lower them again. */
    public long stamp(Collection<String> names) {
        long now = environment.now().toEpochMilli();
        table.write(ROW, Maps.toMap(names, name -> Long.toString(now)), Instant.ofEpochMilli(now));
        return now;
    }
}
