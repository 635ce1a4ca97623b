package org.janusgraph.cdc.testkit.simulation;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.janusgraph.diskstorage.BaseTransactionConfig;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.EntryList;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.StoreMetaData;
import org.janusgraph.diskstorage.common.AbstractStoreTransaction;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.keycolumnvalue.KCVMutation;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;
import org.janusgraph.diskstorage.keycolumnvalue.KeyIterator;
import org.janusgraph.diskstorage.keycolumnvalue.KeyRange;
import org.janusgraph.diskstorage.keycolumnvalue.KeyRangeQuery;
import org.janusgraph.diskstorage.keycolumnvalue.KeySliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.KeySlicesIterator;
import org.janusgraph.diskstorage.keycolumnvalue.MultiSlicesQuery;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.StandardStoreFeatures;
import org.janusgraph.diskstorage.keycolumnvalue.StoreFeatures;
import org.janusgraph.diskstorage.keycolumnvalue.StoreTransaction;
import org.janusgraph.diskstorage.util.BufferUtil;
import org.janusgraph.diskstorage.util.RecordIterator;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** {@link Cells} as one of JanusGraph's storage back ends: for the real graph that makes a history, and for each worker. */
public final class CellsManager implements KeyColumnValueStoreManager {
    /** JanusGraph makes its back end by reflection, on the thread that opens the graph. */
    static final ThreadLocal<CellsManager> OPENING = new ThreadLocal<>();

    private static final StoreFeatures FEATURES = new StandardStoreFeatures.Builder()
            .orderedScan(true)
            .keyOrdered(true)
            .multiQuery(true)
            .batchMutation(true)
            .locking(true)
            .optimisticLocking(true)
            .keyConsistent(GraphDatabaseConfiguration.buildGraphConfiguration())
            .build();

    boolean listsInOrder = true;

    private final Cells cells;
    private final Runnable travel;
    private final Consumer<List<Cells.Write>> onCommit;

    /** @param travel runs before and after each request */
    CellsManager(Cells cells, Runnable travel, Consumer<List<Cells.Write>> onCommit) {
        this.cells = cells;
        this.travel = travel;
        this.onCommit = onCommit;
    }

    public CellsManager(Configuration unused) {
        this(OPENING.get().cells, OPENING.get().travel, OPENING.get().onCommit);
    }

    @Override
    public void mutateMany(Map<String, Map<StaticBuffer, KCVMutation>> mutations, StoreTransaction tx) {
        List<Cells.Write> writes = new ArrayList<>();
        mutations.forEach((table, rows) -> rows.forEach((row, mutation) ->
                writes.addAll(writesOf(table, row, mutation.getAdditions(), mutation.getDeletions()))));
        writes.forEach(cells::apply);
        onCommit.accept(writes);
    }

    private static List<Cells.Write> writesOf(
            String table, StaticBuffer row, List<Entry> additions, List<StaticBuffer> deletions) {
        Map<StaticBuffer, Cells.Write> byColumn = new TreeMap<>();
        deletions.forEach(column -> byColumn.put(column, new Cells.Write(table, row, column, null)));
        additions.forEach(entry ->
                byColumn.put(entry.getColumn(), new Cells.Write(table, row, entry.getColumn(), entry.getValue())));
        return List.copyOf(byColumn.values());
    }

    private <T> T request(Supplier<T> work) {
        travel.run();
        T result = work.get();
        travel.run();
        return result;
    }

    @Override
    public KeyColumnValueStore openDatabase(String name, StoreMetaData.Container metaData) {
        return new Table(name);
    }

    @Override
    public StoreTransaction beginTransaction(BaseTransactionConfig config) {
        return new AbstractStoreTransaction(config) {};
    }

    @Override
    public StoreFeatures getFeatures() {
        return listsInOrder
                ? FEATURES
                : new StandardStoreFeatures.Builder(FEATURES)
                        .orderedScan(false)
                        .unorderedScan(true)
                        .build();
    }

    @Override
    public String getName() {
        return "cells";
    }

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public List<KeyRange> getLocalKeyPartition() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void clearStorage() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}

    private final class Table implements KeyColumnValueStore {
        private final String name;

        Table(String name) {
            this.name = name;
        }

        @Override
        public EntryList getSlice(KeySliceQuery query, StoreTransaction tx) {
            return request(() -> cells.slice(name, query.getKey(), query));
        }

        @Override
        public Map<StaticBuffer, EntryList> getSlice(List<StaticBuffer> keys, SliceQuery query, StoreTransaction tx) {
            return request(() -> new LinkedHashMap<>(Maps.toMap(keys, key -> cells.slice(name, key, query))));
        }

        @Override
        public void mutate(StaticBuffer key, List<Entry> additions, List<StaticBuffer> deletions, StoreTransaction tx) {
            request(() -> {
                writesOf(name, key, additions, deletions).forEach(cells::apply);
                return true;
            });
        }

        @Override
        public KeyIterator getKeys(KeyRangeQuery query, StoreTransaction tx) {
            return new Keys(request(() -> cells.keys(name, query)).iterator());
        }

        @Override
        public KeyIterator getKeys(SliceQuery query, StoreTransaction tx) {
            KeyRangeQuery all =
                    new KeyRangeQuery(BufferUtil.zeroBuffer(1), BufferUtil.oneBuffer(Long.BYTES + 1), query);
            return new Keys(Lists.reverse(request(() -> cells.keys(name, all))).iterator());
        }

        @Override
        public KeySlicesIterator getKeys(MultiSlicesQuery queries, StoreTransaction tx) {
            throw new UnsupportedOperationException();
        }

        /** A history is made on one thread. */
        @Override
        public void acquireLock(StaticBuffer key, StaticBuffer column, StaticBuffer expected, StoreTransaction tx) {}

        @Override
        public String getName() {
            return name;
        }

        @Override
        public void close() {}
    }

    private record Keys(Iterator<StaticBuffer> keys) implements KeyIterator {
        @Override
        public boolean hasNext() {
            return keys.hasNext();
        }

        @Override
        public StaticBuffer next() {
            return keys.next();
        }

        @Override
        public RecordIterator<Entry> getEntries() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}
    }
}
