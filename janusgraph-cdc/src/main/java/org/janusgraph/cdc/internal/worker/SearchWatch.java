package org.janusgraph.cdc.internal.worker;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.index.IndexAdmin;
import org.janusgraph.cdc.internal.index.Indexes;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;

/** Tells of a search server that hangs, long before the requests that it holds would time out. */
public final class SearchWatch implements Task {
    private static final Duration TICK = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Retrier retrier;
    private final SchemaWatcher schema;
    private final Indexes indexes;

    /** The name under which each backing index was reported. */
    private final Map<String, String> silent = new HashMap<>();

    public SearchWatch(Retrier retrier, SchemaWatcher schema, Indexes indexes) {
        this.retrier = retrier;
        this.schema = schema;
        this.indexes = indexes;
    }

    @Override
    public Duration step() {
        Map<String, IndexAdmin> servers = new TreeMap<>();
        for (ManagedIndex index : schema.latest().indexes()) {
            indexes.reader(index).ifPresent(reader -> servers.put(index.backingIndex(), reader.admin()));
        }
        List.copyOf(Sets.difference(silent.keySet(), servers.keySet())).forEach(this::forget);
        servers.forEach(this::ask);
        return TICK;
    }

    private void ask(String backingIndex, IndexAdmin server) {
        try {
            server.requireAnswer(PATIENCE);
            forget(backingIndex);
        } catch (OutageException e) {
            retrier.checkRunning();
            silent.put(backingIndex, e.server());
            retrier.report(e);
        }
    }

    private void forget(String backingIndex) {
        String server = silent.remove(backingIndex);
        if (server != null) {
            retrier.recovered(server);
        }
    }
}
