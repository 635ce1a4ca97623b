package org.janusgraph.cdc.testkit.simulation;

import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.internal.deadletter.DeadLetter;
import org.janusgraph.cdc.internal.deadletter.DeadLetterStore;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.source.RecordDecoder;
import org.janusgraph.cdc.internal.source.Source;
import org.janusgraph.cdc.internal.storage.HeartbeatWriter;
import org.janusgraph.cdc.internal.wiring.SourceKit;
import org.janusgraph.cdc.patch.core.Signal;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;

/** One worker's way to the {@link EventLog}, and to the dead letters. */
record SimulatedKit(Scheduler scheduler, WorkerProcess process, EventLog log, Map<String, DeadLetter> letters)
        implements SourceKit, DeadLetterStore {
    @Override
    public Source newSource(Retrier retrier) {
        return new SimulatedSource(scheduler, process, log);
    }

    @Override
    public RecordDecoder decoder() {
        return (key, value) -> null;
    }

    @Override
    public HeartbeatWriter heartbeatWriter() {
        StaticBuffer column = StaticArrayBuffer.of(Signal.HEARTBEAT.column(""));
        return rows -> rows.stream()
                .mapToLong(row ->
                        log.append(new Cells.Write(Backend.EDGESTORE_NAME, StaticArrayBuffer.of(row), column, null)))
                .max()
                .orElse(0);
    }

    @Override
    public DeadLetterStore openDeadLetters() {
        return this;
    }

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public void put(List<DeadLetter> added) {
        process.travel(false);
        added.forEach(letter -> letters.put(letter.identity(), letter));
    }

    @Override
    public void remove(List<String> keys) {
        process.travel(false);
        keys.forEach(letters::remove);
    }

    @Override
    public Map<String, DeadLetter> readAll() {
        return new LinkedHashMap<>(letters);
    }

    @Override
    public Map<String, DeadLetter> readRefusals() {
        return Maps.filterValues(readAll(), letter -> letter.index() != null);
    }

    @Override
    public void close() {}
}
