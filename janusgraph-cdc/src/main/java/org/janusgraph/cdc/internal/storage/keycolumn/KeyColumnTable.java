package org.janusgraph.cdc.internal.storage.keycolumn;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.internal.runtime.AdaptiveBatchSize;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.cdc.internal.storage.CellScan;
import org.janusgraph.cdc.internal.storage.CellTable;
import org.janusgraph.cdc.internal.storage.RowRange;
import org.janusgraph.cdc.internal.storage.ScanColumns;
import org.janusgraph.cdc.internal.storage.Transactions;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.EntryList;
import org.janusgraph.diskstorage.EntryMetaData;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.TemporaryBackendException;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.janusgraph.diskstorage.keycolumnvalue.KeyIterator;
import org.janusgraph.diskstorage.keycolumnvalue.KeyRangeQuery;
import org.janusgraph.diskstorage.keycolumnvalue.KeySliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.StoreFeatures;
import org.janusgraph.diskstorage.util.BufferUtil;

/** One {@link KeyColumnValueStore}. It is scanned in the order of its keys. */
final class KeyColumnTable implements CellTable {
    private static final int PAGE_BYTES = 2 << 20;

    private final Environment environment;
    private final Transactions transactions;
    private final KeyColumnValueStore store;
    private final StoreFeatures features;

    KeyColumnTable(Environment environment, Transactions transactions, String name, StoreFeatures features) {
        this.environment = environment;
        this.transactions = transactions;
        this.store = transactions.open(name);
        this.features = features;
    }

    @Override
    public void read(Collection<StaticBuffer> rows, Collection<StaticBuffer> columns, Consumer<Cell> sink) {
        for (StaticBuffer column : columns) {
            fetch(List.copyOf(rows), only(column))
                    .forEach((row, entries) -> entries.forEach(entry -> sink.accept(cell(row, entry))));
        }
    }

    @Override
    public void read(Collection<StaticBuffer> rows, SliceQuery range, int firstPage, Consumer<Cell> sink) {
        int perRow = Math.max(1, firstPage / rows.size());
        fetch(List.copyOf(rows), range.updateLimit(perRow)).forEach((row, first) -> {
            AdaptiveBatchSize size = new AdaptiveBatchSize(PAGE_BYTES, perRow, PAGE_CELLS);
            List<Entry> page = first;
            while (true) {
                page.forEach(entry -> sink.accept(cell(row, entry)));
                if (page.size() < size.size()) {
                    return;
                }
                size.follow(page.size(), page.stream().mapToLong(Entry::length).sum());
                page = fetch(row, after(Iterables.getLast(page), range).setLimit(size.size()));
            }
        });
    }

    List<Entry> fetch(StaticBuffer row, SliceQuery range) {
        return fetch(List.of(row), range).getOrDefault(row, EntryList.EMPTY_LIST);
    }

    private Map<StaticBuffer, EntryList> fetch(List<StaticBuffer> rows, SliceQuery range) {
        if (range.getSliceStart().compareTo(range.getSliceEnd()) >= 0) {
            return Map.of();
        }
        return transactions.read(tx -> {
            if (features.hasMultiQuery()) {
                return store.getSlice(rows, range, tx);
            }
            Map<StaticBuffer, EntryList> found = new LinkedHashMap<>();
            for (StaticBuffer row : rows) {
                found.put(row, store.getSlice(new KeySliceQuery(row, range), tx));
            }
            return found;
        });
    }

    /**
     * The rows from {@code start} on that have a cell in the range, in order: at least {@code wanted}, if there are as many.
     * A back end that lists them in any order has to list them all.
     */
    List<StaticBuffer> rows(StaticBuffer start, StaticBuffer end, SliceQuery range, int wanted) {
        if (!features.hasScan()) {
            throw new CdcConfigurationException("A scan needs a storage back end that can list its rows.");
        }
        boolean ordered = features.hasOrderedScan();
        return transactions.read(tx -> {
            try (KeyIterator keys =
                    ordered ? store.getKeys(new KeyRangeQuery(start, end, range), tx) : store.getKeys(range, tx)) {
                return ordered
                        ? Lists.newArrayList(Iterators.limit(keys, wanted))
                        : Streams.stream(keys)
                                .filter(Range.closedOpen(start, end))
                                .sorted()
                                .collect(Collectors.toList());
            } catch (IOException e) {
                throw new TemporaryBackendException(e);
            }
        });
    }

    Cell cell(StaticBuffer row, Entry entry) {
        Object ttl = entry.hasMetaData() ? entry.getMetaData().get(EntryMetaData.TTL) : null;
        return new Cell(row, entry, ttl == null ? 0 : ((Number) ttl).intValue(), environment::now);
    }

    static SliceQuery after(Entry last, SliceQuery range) {
        return new SliceQuery(successor(last.getColumn()), range.getSliceEnd());
    }

    private static SliceQuery only(StaticBuffer column) {
        return new SliceQuery(column, successor(column));
    }

    private static StaticBuffer successor(StaticBuffer column) {
        return BufferUtil.padBuffer(column, column.length() + 1);
    }

    @Override
    public Object replicaOf(StaticBuffer row) {
        return store.getName();
    }

    @Override
    public RowRange allRows() {
        return RowRange.all(KeyColumnTable::positionOf);
    }

    /** A key's first 8 bytes. A shorter key sorts just before itself with zeros added. */
    private static long positionOf(StaticBuffer row) {
        return (BufferUtil.padBuffer(row, Math.max(Long.BYTES, row.length())).getLong(0) ^ Long.MIN_VALUE)
                - (row.length() < Long.BYTES ? 1 : 0);
    }

    private static StaticBuffer firstKeyAfter(long position) {
        return position == Long.MAX_VALUE
                ? BufferUtil.oneBuffer(Long.BYTES)
                : BufferUtil.getLongBuffer((position + 1) ^ Long.MIN_VALUE);
    }

    @Override
    public CellScan scan(RowRange rows, Collection<StaticBuffer> columns) {
        return new KeyColumnScan(
                this,
                firstKeyAfter(rows.after),
                firstKeyAfter(rows.upTo),
                columns.stream().sorted().map(KeyColumnTable::only).collect(Collectors.toList()));
    }

    @Override
    public CellScan scan(RowRange rows, SliceQuery range) {
        return new KeyColumnScan(this, firstKeyAfter(rows.after), firstKeyAfter(rows.upTo), List.of(range));
    }

    @Override
    public void forEachCell(Consumer<Cell> sink) {
        CellScan all = new KeyColumnScan(
                this, BufferUtil.zeroBuffer(Long.BYTES), firstKeyAfter(Long.MAX_VALUE), List.of(ScanColumns.ALL));
        while (all.hasNext()) {
            all.next().forEach(sink);
        }
    }
}
