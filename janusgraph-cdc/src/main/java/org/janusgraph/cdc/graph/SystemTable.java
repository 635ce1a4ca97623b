package org.janusgraph.cdc.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.core.JanusGraphException;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.backend.KCVSConfiguration;
import org.janusgraph.diskstorage.configuration.backend.builder.KCVSConfigurationBuilder;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;
import org.janusgraph.diskstorage.keycolumnvalue.KeySliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.StoreTransaction;
import org.janusgraph.diskstorage.util.BackendOperation;
import org.janusgraph.diskstorage.util.BufferUtil;
import org.janusgraph.diskstorage.util.StandardBaseTransactionConfig;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.diskstorage.util.time.TimestampProvider;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** JanusGraph's {@code system_properties} table, at the worker's own quorum. It leaves waiting to its caller. */
final class SystemTable {
    private final KeyColumnValueStoreManager manager;
    private final KeyColumnValueStore table;
    private final Configuration settings;
    private final Configuration consistency;

    SystemTable(KeyColumnValueStoreManager manager, Configuration settings) {
        this.manager = manager;
        this.settings = settings;
        this.consistency = Quorum.isLocal(settings)
                ? manager.getFeatures().getLocalKeyConsistentTxConfig()
                : manager.getFeatures().getKeyConsistentTxConfig();
        try {
            table = manager.openDatabase(GraphDatabaseConfiguration.SYSTEM_PROPERTIES_STORE_NAME);
        } catch (BackendException e) {
            throw new OutageException(CellReader.SERVER, e);
        }
    }

    /** The row of the graph's stored settings. It shares the table, so it is never closed. */
    KCVSConfiguration storedSettings() {
        BackendOperation.TransactionalProvider transactions = new BackendOperation.TransactionalProvider() {
            @Override
            public StoreTransaction openTx() throws BackendException {
                return begin(clock().getTime());
            }

            @Override
            public void close() {}
        };
        KCVSConfiguration row = new KCVSConfigurationBuilder().buildGlobalConfiguration(transactions, table, settings);
        row.setMaxOperationWaitTime(Duration.ofMillis(1));
        return row;
    }

    TimestampProvider clock() {
        return settings.get(GraphDatabaseConfiguration.TIMESTAMP_PROVIDER);
    }

    Map<String, String> read(String row) {
        try {
            KeySliceQuery all = new KeySliceQuery(bytes(row), BufferUtil.zeroBuffer(1), BufferUtil.oneBuffer(1));
            return table.getSlice(all, begin(clock().getTime())).stream()
                    .collect(Collectors.toMap(cell -> text(cell.getColumn()), cell -> text(cell.getValue())));
        } catch (BackendException | JanusGraphException e) {
            throw new OutageException(CellReader.SERVER, e);
        }
    }

    /** Of two writes to a cell, the one with the later time stays, whichever arrives last. */
    void write(String row, Map<String, String> cells, Instant time) {
        List<Entry> entries = new ArrayList<>();
        cells.forEach((column, value) -> entries.add(StaticArrayEntry.of(bytes(column), bytes(value))));
        try {
            StoreTransaction tx = begin(time);
            table.mutate(bytes(row), entries, List.of(), tx);
            tx.commit();
        } catch (BackendException | JanusGraphException e) {
            throw new OutageException(CellReader.SERVER, e);
        }
    }

    private StoreTransaction begin(Instant time) throws BackendException {
        return manager.beginTransaction(new StandardBaseTransactionConfig.Builder()
                .timestampProvider(clock())
                .customOptions(consistency)
                .commitTime(time)
                .build());
    }

    private static StaticBuffer bytes(String text) {
        return StaticArrayBuffer.of(text.getBytes(UTF_8));
    }

    private static String text(StaticBuffer bytes) {
        return UTF_8.decode(bytes.asByteBuffer()).toString();
    }
}
