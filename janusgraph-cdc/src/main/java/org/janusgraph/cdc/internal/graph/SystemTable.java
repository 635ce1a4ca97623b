package org.janusgraph.cdc.internal.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.storage.ScanColumns;
import org.janusgraph.cdc.internal.storage.Storage;
import org.janusgraph.cdc.internal.storage.Transactions;
import org.janusgraph.core.JanusGraphException;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.backend.KCVSConfiguration;
import org.janusgraph.diskstorage.configuration.backend.builder.KCVSConfigurationBuilder;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.janusgraph.diskstorage.keycolumnvalue.KeySliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.StoreTransaction;
import org.janusgraph.diskstorage.util.BackendOperation;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.diskstorage.util.time.TimestampProvider;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;

/** JanusGraph's {@code system_properties} table, at the worker's own quorum. It leaves waiting to its caller. */
public final class SystemTable {
    private final Transactions transactions;
    private final KeyColumnValueStore table;
    private final Configuration settings;
    private final TimestampProvider clock;

    public SystemTable(Storage storage, Configuration settings) {
        this.settings = settings;
        this.clock = settings.get(GraphDatabaseConfiguration.TIMESTAMP_PROVIDER);
        this.transactions = new Transactions(storage, clock);
        this.table = transactions.open(GraphDatabaseConfiguration.SYSTEM_PROPERTIES_STORE_NAME);
    }

    /** The row of the graph's stored settings. It shares the table, so it is never closed. */
    KCVSConfiguration storedSettings() {
        BackendOperation.TransactionalProvider provider = new BackendOperation.TransactionalProvider() {
            @Override
            public StoreTransaction openTx() throws BackendException {
                return transactions.begin(clock.getTime());
            }

            @Override
            public void close() {}
        };
        KCVSConfiguration row = new KCVSConfigurationBuilder().buildGlobalConfiguration(provider, table, settings);
        row.setMaxOperationWaitTime(Duration.ofMillis(1));
        return row;
    }

    OutageException outage(JanusGraphException cause) {
        return transactions.outage(cause);
    }

    Map<String, String> read(String row) {
        return transactions.read(tx -> table.getSlice(new KeySliceQuery(bytes(row), ScanColumns.ALL), tx)).stream()
                .collect(Collectors.toMap(cell -> text(cell.getColumn()), cell -> text(cell.getValue())));
    }

    /** Of two writes to a cell, the one with the later time stays, whichever arrives last. */
    void write(String row, Map<String, String> cells, Instant time) {
        List<Entry> entries = new ArrayList<>();
        cells.forEach((column, value) -> entries.add(StaticArrayEntry.of(bytes(column), bytes(value))));
        transactions.run(time, tx -> {
            table.mutate(bytes(row), entries, List.of(), tx);
            return true;
        });
    }

    private static StaticBuffer bytes(String text) {
        return StaticArrayBuffer.of(text.getBytes(UTF_8));
    }

    private static String text(StaticBuffer bytes) {
        return UTF_8.decode(bytes.asByteBuffer()).toString();
    }
}
