package org.janusgraph.cdc.worker;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.schema.ManagedIndex;

/** Tells of a search server that hangs, long before the requests that it holds would time out. */
final class SearchWatch implements Runnable {
    private static final Duration TICK = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Engine engine;

    /** The name under which each backing index was reported. */
    private final Map<String, String> silent = new HashMap<>();

    SearchWatch(Engine engine) {
        this.engine = engine;
    }

    @Override
    public void run() {
        while (true) {
            engine.retrier().sleep(TICK);
            Map<String, ManagedIndex> servers = new HashMap<>();
            engine.schema().latest().indexes().forEach(index -> servers.put(index.backingIndex(), index));
            List.copyOf(Sets.difference(silent.keySet(), servers.keySet())).forEach(this::forget);
            servers.forEach(this::ask);
        }
    }

    private void ask(String backingIndex, ManagedIndex anyIndex) {
        try {
            engine.view(anyIndex).ifPresent(server -> server.requireAnswer(PATIENCE));
            forget(backingIndex);
        } catch (OutageException e) {
            engine.retrier().checkRunning();
            silent.put(backingIndex, e.server());
            engine.retrier().report(e);
        }
    }

    private void forget(String backingIndex) {
        String server = silent.remove(backingIndex);
        if (server != null) {
            engine.retrier().recovered(server);
        }
    }
}
