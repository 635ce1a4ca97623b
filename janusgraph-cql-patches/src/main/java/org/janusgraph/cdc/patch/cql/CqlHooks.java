package org.janusgraph.cdc.patch.cql;

import io.vavr.collection.Iterator;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;
import org.janusgraph.cdc.patch.core.Marker;
import org.janusgraph.cdc.patch.core.PatchedJars;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.cql.CQLKeyColumnValueStore;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.keycolumnvalue.KCVMutation;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;

/** The calls woven into janusgraph-cql. */
public final class CqlHooks {
    private CqlHooks() {}

    public static void beforeConnecting() {
        PatchedJars.requireNoStockJars();
        EdgestoreCdc.register();
    }

    public static void tableOpened(CQLStoreManager manager, KeyColumnValueStore table) {
        if (table.getName().equals(Backend.EDGESTORE_NAME)) {
            new EdgestoreCdc(manager).attach(table, manager.getStorageConfig().get(EdgestoreCdc.CDC));
        }
    }

    /** @param stock the row's deletions, then its additions, cut every {@code batchSize} statements */
    public static <S> Iterator<Seq<S>> batches(
            CQLKeyColumnValueStore table, KCVMutation row, Iterator<Seq<S>> stock, int batchSize) {
        if (row.getTotalMutations() <= batchSize
                || !table.getName().equals(Backend.EDGESTORE_NAME)
                || row.getDeletions().stream().noneMatch(Marker::isMarker)) {
            return stock;
        }
        List<StaticBuffer> columns = new ArrayList<>(row.getDeletions());
        row.getAdditions().forEach(addition -> columns.add(addition.getColumn()));
        List<S> statements = stock.<S>flatMap(batch -> batch).toJavaList();
        return Iterator.ofAll(MarkerBatches.regroup(columns, statements, batchSize))
                .map(Vector::ofAll);
    }
}
